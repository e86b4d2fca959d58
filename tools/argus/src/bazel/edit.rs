//! Brings the rules of a BUILD file up to date, and leaves every other byte as it is.

pub(super) mod attribute;
mod entries;
#[cfg(test)]
mod tests;

use self::entries::Entry;
use super::{
    build_file::{BuildFile, Call, Edit, Place, line_start},
    rule::{Rule, Value, quote},
};
use crate::error::Error;

const DEFINITIONS: &str = "@rules_argus//rules:defs.bzl";
const SYMBOLS: [&str; 8] = [
    "argus_app_test",
    "argus_check",
    "argus_coverage_test",
    "argus_jest_test",
    "argus_library",
    "argus_project",
    "argus_test",
    "package_files",
];

/// The attributes that `sync` writes, or once wrote.
const WRITTEN: [&str; 21] = [
    "always",
    "args",
    "config",
    "data",
    "deps",
    "folder",
    "imports",
    "landmarks",
    "name",
    "node",
    "npm",
    "pinned_release",
    "project",
    "projects",
    "srcs",
    "subpackages",
    "suites",
    "test_args",
    "thresholds",
    "tools",
    "visibility",
];

/// `is_outdated` picks, by name, the targets of Argus's rules to remove unless `rules` has them.
pub(super) fn update(
    name: &str,
    source: &str,
    rules: &[Rule],
    is_outdated: impl Fn(&str) -> bool,
) -> Result<String, Error> {
    let mut file = BuildFile::parse(name, source)?;
    // From the end, so that an edit moves no call that is still to come.
    for index in (0..file.calls.len()).rev() {
        let call = &file.calls[index];
        let Some(target) = call.string("name").filter(|_| !file.is_kept(&call.place)) else {
            continue;
        };
        match rules.iter().find(|rule| rule.name == target) {
            Some(rule) => update_call(&mut file, index, rule)?,
            None if call.kind.starts_with("argus_") && is_outdated(&target) => {
                if holds_handwork(&file, call) {
                    return Err(refusal(
                        &file,
                        call,
                        &format!(
                            "{target} is no longer needed, and holds a comment or an attribute of yours. Move that to \
                         another target and delete it, or put `# keep` on the line above it"
                        ),
                    ));
                }
                file.apply(removal(&file, &call.place))?;
            }
            None => {}
        }
    }
    for rule in rules {
        if !file.calls.iter().any(|call| call.string("name").as_ref() == Some(&rule.name)) {
            file.append(&rule.text())?;
        }
    }
    load_edit(&file).map_or(Ok(()), |edit| file.apply(edit))?;
    Ok(file.text)
}

fn holds_handwork(file: &BuildFile, call: &Call) -> bool {
    let is_written = |key: &str| match key {
        "engine" | "env" => call.kind == "argus_project",
        "size" => call.string(key).as_deref() == Some("small"),
        _ => WRITTEN.contains(&key),
    };
    file.comments_in(call.place.clone()).next().is_some()
        || !call.arguments.iter().all(|it| it.key.as_deref().is_some_and(is_written))
}

fn refusal(file: &BuildFile, call: &Call, cause: &str) -> Error {
    let line = file.text[..call.place.start].matches('\n').count() + 1;
    Error::Usage(format!("{}:{line}: {cause}. Nothing changed", file.name))
}

fn update_call(file: &mut BuildFile, index: usize, rule: &Rule) -> Result<(), Error> {
    let call = &file.calls[index];
    if call.kind != rule.kind {
        return Err(refusal(
            file,
            call,
            &format!(
                "`argus sync` needs the name {} for an `{}`, and this target calls `{}`. Rename it, or put \
             `# keep` on the line above it if it stands in for that rule",
                rule.name, rule.kind, call.kind
            ),
        ));
    }
    let mut before = vec!["name"];
    for (keyword, value) in &rule.attributes {
        if !matches!(value, Value::Initial(_)) {
            attribute::set(file, index, keyword, &value.into(), &before)?;
        }
        before.push(keyword);
    }
    Ok(())
}

/// Of a statement, with the blank lines that set it off.
fn removal(file: &BuildFile, place: &Place) -> Edit {
    let (before, rest) = (file.text[..place.start].trim_end(), &file.text[place.end..]);
    let rest = rest.trim_start().strip_prefix(';').unwrap_or(rest);
    let starts_line = line_start(&file.text, place.start) == place.start;
    let after = if starts_line { rest.trim_start() } else { rest };
    if after.is_empty() && !before.is_empty() {
        return (before.len()..file.text.len(), "\n".into());
    }
    (place.start..file.text.len() - after.len(), String::new())
}

/// Makes the `load` of Argus's definitions name those that the file uses.
fn load_edit(file: &BuildFile) -> Option<Edit> {
    let mut loads: Vec<_> = file.calls.iter().filter(|call| call.kind == "load").collect();
    let ours = loads.iter().position(|it| it.arguments[0].string().as_deref() == Some(DEFINITIONS));
    let ours = ours.map(|index| loads.remove(index));
    // A team may load a macro of its own under one of these names.
    let elsewhere: Vec<_> = loads.iter().flat_map(|call| &call.arguments[1..]).collect();
    let entry = |text: &str| Entry { key: None, string: Some(text.into()), code: quote(text) };
    let needed =
        SYMBOLS.into_iter().filter(|it| file.used.contains(*it) && !file.variables.contains(*it));
    let needed = needed.map(entry).filter(|entry| !elsewhere.iter().any(|it| entry.names(it)));
    let wanted: Vec<_> = [entry(DEFINITIONS)].into_iter().chain(needed).collect();

    let Some(call) = ours else {
        let start = file.heading_start(file.code_start.filter(|_| wanted.len() > 1)?);
        let codes: Vec<_> = wanted.into_iter().map(|it| it.code).collect();
        let gap = if loads.is_empty() { "\n" } else { "" };
        let start = loads.first().map_or(start, |it| it.place.start);
        return Some((start..start, format!("load({})\n{gap}", codes.join(", "))));
    };
    let is_ours = |it: &Entry| {
        it.key.is_none() && SYMBOLS.contains(&it.string.as_deref().unwrap_or_default())
    };
    let merged = entries::merge(file, &call.place, &call.arguments, &wanted, is_ours);
    if merged.has_same_entries {
        return None;
    }
    Some(match (merged.codes.len(), merged.has_comments) {
        (1, _) => {
            let comments = file.comments_in(call.place.clone()).flat_map(|it| [it, "\n"]);
            let (place, end) = removal(file, &call.place);
            (place, end + &comments.collect::<String>())
        }
        (_, true) => (call.place.clone(), format!("load({})", merged.block(""))),
        (_, false) => (call.place.clone(), format!("load({})", merged.codes.join(", "))),
    })
}

/// `added`, with lines that end as those of `text` do.
fn with_line_ends(text: &str, added: &str) -> String {
    if text.contains("\r\n") {
        added.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        added.into()
    }
}

/// `text` and then `lines`, after a blank line.
pub(super) fn appended(text: &str, lines: &str) -> String {
    let ends = text[text.trim_end().len()..].matches('\n').count();
    let gap = if text.is_empty() { 0 } else { 2_usize.saturating_sub(ends) };
    text.to_owned() + &with_line_ends(text, &("\n".repeat(gap) + lines))
}

impl BuildFile {
    fn apply(&mut self, (place, replacement): Edit) -> Result<(), Error> {
        let mut text = self.text.clone();
        text.replace_range(place, &with_line_ends(&self.text, &replacement));
        *self = Self::parse(&self.name, &text)?;
        Ok(())
    }

    /// `call` is an index.
    pub(super) fn add_after(&mut self, call: usize, line: &str) -> Result<(), Error> {
        let end = self.remark_end(self.calls[call].place.end);
        self.apply((end..end, format!("\n{line}")))
    }

    pub(super) fn append(&mut self, lines: &str) -> Result<(), Error> {
        *self = Self::parse(&self.name, &appended(&self.text, lines))?;
        Ok(())
    }
}
