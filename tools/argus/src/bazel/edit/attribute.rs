//! Gives one attribute of a call the value that `sync` wants, beside what people wrote in it.

use super::entries::{self, Entry};
use crate::{
    bazel::{
        build_file::{BuildFile, Call, Edit, Item, Place, Shape, line_start},
        rule::Value,
    },
    error::Error,
};

pub(in crate::bazel) struct Wanted {
    pub(in crate::bazel) code: String,
    /// Whether the attribute can be left out.
    pub(in crate::bazel) is_default: bool,
    /// Whether a list with the same entries in another order is out of date.
    pub(in crate::bazel) is_ordered: bool,
}

impl From<&Value> for Wanted {
    fn from(value: &Value) -> Self {
        Self { code: value.text(&[]), is_default: value.is_default(), is_ordered: false }
    }
}

/// `call` is an index. A new attribute goes after the last of `before` that the call has.
pub(in crate::bazel) fn set(
    file: &mut BuildFile,
    call: usize,
    keyword: &str,
    wanted: &Wanted,
    before: &[&str],
) -> Result<(), Error> {
    let call = &file.calls[call];
    let edit = match call.argument(keyword) {
        _ if file.is_kept(&call.place) => None,
        Some(item) if file.is_kept(&item.place) => None,
        Some(item) => change(file, call, item, wanted)?,
        None if wanted.is_default => None,
        None => {
            let previous = before.iter().rev().find_map(|it| call.argument(it));
            previous.map(|it| addition(file, call, it, &format!("{keyword} = {}", wanted.code)))
        }
    };
    edit.map_or(Ok(()), |edit| file.apply(edit))
}

fn addition(file: &BuildFile, call: &Call, previous: &Item, argument: &str) -> Edit {
    let end = previous.place.end;
    if !file.text[call.place.clone()].contains('\n') {
        let lines = call.arguments.iter().flat_map(|it| {
            [Some(&file.text[it.place.clone()]), (it.place.end == end).then_some(argument)]
        });
        let lines: Vec<_> = lines.flatten().map(|it| format!("    {it},\n")).collect();
        return (call.place.clone(), format!("{}(\n{})", call.kind, lines.concat()));
    }
    let comma = if file.comma_end(end).is_some() { "" } else { "," };
    let rest = end..file.remark_end(end);
    (rest.clone(), format!("{comma}{}\n    {argument},", &file.text[rest]))
}

fn change(
    file: &BuildFile,
    call: &Call,
    item: &Item,
    wanted: &Wanted,
) -> Result<Option<Edit>, Error> {
    let model = BuildFile::parse(&file.name, &format!("_({})", wanted.code))?;
    let value = &model.calls[0].arguments[0];
    let is_list = matches!(value.shape, Shape::Entries(_));
    if !item.lists().is_empty() && (is_list || wanted.is_default) {
        let all = value.lists().into_iter().flat_map(|(_, entries)| entries);
        let entries = all.map(|it| Entry::of(&model, it)).collect();
        return Ok(list_change(file, item, entries, wanted));
    }
    let written = &file.text[item.value.clone()];
    let is_current =
        written == wanted.code || item.string().is_some_and(|it| Some(it) == value.string());
    if is_current || file.holds_keep(item.place.clone()) || is_list && wanted.is_default {
        return Ok(None);
    }
    if item.string().is_none() && !["True", "False", "None"].contains(&written) {
        return Err(Error::Usage(format!(
            "{}: `argus sync` works out `{}` of {}, and would lose the expression that is there. {}, \
             or end it with `# keep`. Nothing changed",
            file.name,
            item.key.as_deref().unwrap_or_default(),
            call.string("name").unwrap_or_else(|| call.kind.clone()),
            if is_list { "Add it to a plain list, as in `[] + ...`" } else { "Remove it" },
        )));
    }
    Ok(Some(if wanted.is_default {
        removal(file, &item.place)
    } else {
        (item.value.clone(), wanted.code.clone())
    }))
}

fn list_change(
    file: &BuildFile,
    item: &Item,
    mut entries: Vec<Entry>,
    wanted: &Wanted,
) -> Option<Edit> {
    let mut lists = item.lists();
    let has = |list: &[Item], entry: &Entry| list.iter().any(|it| entry.names(it));
    let ours = lists.iter().position(|(_, list)| entries.iter().any(|it| has(list, it)));
    let (place, written) = lists.remove(ours.unwrap_or_default());
    // Bazel refuses a label that two operands have.
    entries.retain(|entry| !lists.iter().any(|(_, list)| has(list, entry)));
    if file.is_kept(place) || file.holds_keep(place.start..file.remark_end(place.start + 1)) {
        return None;
    }
    let merged = entries::merge(file, place, written, &entries, |_| true);
    let is_alone = matches!(item.shape, Shape::Entries(_));
    if wanted.is_default && is_alone && merged.codes.is_empty() && !file.holds_keep(place.clone()) {
        return Some(removal(file, &item.place));
    }
    if merged.has_same_entries && (merged.has_same_order || !wanted.is_ordered) {
        return None;
    }
    let (open, close) =
        (&file.text[place.start..=place.start], &file.text[place.end - 1..place.end]);
    let is_short = !merged.has_comments && merged.codes.len() <= usize::from(open == "[");
    let inside = if is_short { merged.codes.concat() } else { merged.block("    ") };
    Some((place.clone(), format!("{open}{inside}{close}")))
}

/// The comments of the attribute stay.
fn removal(file: &BuildFile, place: &Place) -> Edit {
    let (line, end) = (line_start(&file.text, place.start), file.remark_end(place.end));
    let rest = file.text[end..].split_inclusive('\n').next().unwrap_or_default();
    let is_alone = file.text[line..place.start].trim().is_empty() && rest.trim().is_empty();
    let comments: Vec<_> =
        file.comments_in(place.start..end).map(|it| format!("    {it}\n")).collect();
    let spaces = rest.len() - rest.trim_start_matches(' ').len();
    (if is_alone { line..end + rest.len() } else { place.start..end + spaces }, comments.concat())
}
