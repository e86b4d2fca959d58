//! Merges the entries that `sync` wants with those between two brackets, and with their comments.

use std::{collections::BTreeMap, mem::take};

use crate::bazel::build_file::{BuildFile, Item, Place};

pub(super) struct Entry {
    pub(super) key: Option<String>,
    pub(super) string: Option<String>,
    pub(super) code: String,
}

impl Entry {
    pub(super) fn of(file: &BuildFile, item: &Item) -> Self {
        Self {
            key: item.key.clone(),
            string: item.string(),
            code: file.text[item.place.clone()].into(),
        }
    }

    fn name(&self) -> Option<&String> {
        self.key.as_ref().or(self.string.as_ref())
    }

    pub(super) fn names(&self, item: &Item) -> bool {
        self.name() == item.key.clone().or_else(|| item.string()).as_ref()
    }
}

enum Line {
    Comment(String),
    /// With the comment at its end.
    Code(String, Option<String>),
}

pub(super) struct Merged {
    pub(super) codes: Vec<String>,
    pub(super) has_comments: bool,
    pub(super) has_same_entries: bool,
    pub(super) has_same_order: bool,
    lines: Vec<Line>,
}

/// An entry is changed or dropped only if it is a string that `is_ours` picks, with no `# keep`.
/// What else there is stays in front of the wanted entry that followed it.
pub(super) fn merge(
    file: &BuildFile,
    place: &Place,
    written: &[Item],
    wanted: &[Entry],
    is_ours: impl Fn(&Entry) -> bool,
) -> Merged {
    let comments = |place| file.comments_in(place).map(|it| Line::Comment(it.into()));
    let mut missing: BTreeMap<_, _> =
        wanted.iter().enumerate().map(|(index, it)| (it.name().cloned(), index)).collect();
    let mut groups: Vec<_> =
        wanted.iter().map(|it| vec![Line::Code(it.code.clone(), None)]).collect();
    let (mut pending, mut found, mut is_changed, mut end) = (vec![], vec![], false, place.start);
    for item in written {
        pending.extend(comments(end..item.place.start));
        end = file.remark_end(item.place.end);
        let entry = Entry::of(file, item);
        let index = missing.remove(&entry.name().cloned());
        let stays = index.is_some_and(|it| wanted[it].string == entry.string)
            || entry.string.is_none()
            || !is_ours(&entry)
            || file.holds_keep(file.heading_start(item.place.start)..end);
        if stays {
            // Comments on both sides of the comma cannot share a line.
            let mut remarks: Vec<_> = file.comments_in(item.place.end..end).collect();
            let last = remarks.pop().map(String::from);
            pending.extend(remarks.into_iter().map(|it| Line::Comment(it.into())));
            pending.push(Line::Code(entry.code, last));
        } else {
            is_changed = true;
            pending.extend(comments(item.place.start..end));
            pending.extend(index.map(|it| Line::Code(wanted[it].code.clone(), None)));
        }
        if let Some(index) = index {
            groups[index] = take(&mut pending);
            found.push(index);
        }
    }
    let lines: Vec<_> =
        groups.into_iter().flatten().chain(pending).chain(comments(end..place.end)).collect();
    let code = |line: &Line| if let Line::Code(code, _) = line { Some(code.clone()) } else { None };
    Merged {
        codes: lines.iter().filter_map(code).collect(),
        has_comments: comments(place.clone()).next().is_some(),
        has_same_entries: !is_changed && missing.is_empty(),
        has_same_order: found.is_sorted(),
        lines,
    }
}

impl Merged {
    /// A line for each entry. `indent` is that of the closing bracket.
    pub(super) fn block(&self, indent: &str) -> String {
        let lines = self.lines.iter().map(|line| match line {
            Line::Comment(comment) => format!("{indent}    {comment}\n"),
            Line::Code(code, None) => format!("{indent}    {code},\n"),
            Line::Code(code, Some(comment)) => format!("{indent}    {code},  {comment}\n"),
        });
        format!("\n{}{indent}", lines.collect::<String>())
    }
}
