//! Brings the rules of a BUILD file up to date, and leaves every other byte as it is.

use std::{collections::BTreeSet, ops::Range};

use super::{
    build_file::{Call, Item, calls, is_kept, line_of},
    rule::{Rule, Value, quote},
};

const DEFINITIONS: &str = "@rules_argus//rules:defs.bzl";

/// A place in the text, and what to put there.
type Edit = (Range<usize>, String);

/// `is_outdated` picks, by name, the targets of Argus's rules to remove unless `rules` has them.
/// The error is the offset of a string or a bracket that is never closed.
pub(super) fn update(
    source: &str,
    rules: &[Rule],
    is_outdated: impl Fn(&str) -> bool,
) -> Result<String, usize> {
    let mut edits = Vec::new();
    let mut missing: Vec<_> = rules.iter().collect();
    for call in calls(source)? {
        let Some(name) = call.string("name") else { continue };
        missing.retain(|rule| rule.name != name);
        if is_kept(source, &call.place) || !call.kind.starts_with("argus_") {
            continue;
        }
        match rules.iter().find(|rule| rule.name == name) {
            Some(rule) => edits.extend(rule_edits(source, &call, rule)),
            None if is_outdated(&name) => {
                let end = source.len() - source[call.place.end..].trim_start().len();
                edits.push((call.place.start..end, String::new()));
            }
            None => {}
        }
    }
    let mut text = apply(source, edits);
    for rule in missing {
        text = format!("{}\n\n{}", text.trim_end(), rule.text());
    }
    let text = with_load(text.trim_start())?;
    // The lines that were added must end as the others do.
    Ok(if source.contains("\r\n") {
        text.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        text
    })
}

fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    let mut text = source.to_owned();
    edits.sort_by_key(|(place, _)| place.start);
    for (place, replacement) in edits.into_iter().rev() {
        text.replace_range(place, &replacement);
    }
    text
}

fn rule_edits(source: &str, call: &Call, rule: &Rule) -> Vec<Edit> {
    let mut edits = Vec::new();
    // A new attribute goes after the one that comes before it in the rule.
    let mut previous = call.argument("name").expect("the call was found by its name");
    let mut has_comma = source[previous.place.clone()].ends_with(',');
    for (keyword, value) in &rule.attributes {
        if let Some(item) = call.argument(keyword) {
            edits.extend(attribute_edit(source, item, value));
            if !value.is_default() {
                (previous, has_comma) = (item, source[item.place.clone()].ends_with(','));
            }
        } else if !value.is_default() && !matches!(value, Value::Initial(_)) {
            let (end, line) = (previous.place.end, line_of(source, previous.place.end));
            if !std::mem::replace(&mut has_comma, true) {
                edits.push((end..end, ",".to_owned()));
            }
            let has_comment = source[end..line.end].trim_start().starts_with('#');
            let at = if has_comment { source[..line.end].trim_end().len() } else { end };
            edits.push((at..at, format!("\n    {keyword} = {},", value.text(&[]))));
        }
    }
    edits
}

fn attribute_edit(source: &str, item: &Item, value: &Value) -> Option<Edit> {
    if is_kept(source, &item.place) || matches!(value, Value::Initial(_)) {
        return None;
    }
    let entries = item.entries();
    let (kept, others): (Vec<_>, Vec<_>) =
        entries.iter().flatten().partition(|entry| is_kept(source, &entry.place));
    let mut wanted = value.clone();
    let is_current = match &mut wanted {
        Value::List(items) => {
            items
                .retain(|wanted| !kept.iter().any(|entry| entry.string().as_ref() == Some(wanted)));
            let written: Option<BTreeSet<_>> = others.iter().map(|entry| entry.string()).collect();
            entries.is_some() && written.as_ref() == Some(items)
        }
        Value::Dict(pairs) => {
            pairs.retain(|key, _| {
                !kept.iter().any(|entry| entry.pair().is_some_and(|it| it.0 == *key))
            });
            let written: Option<_> = others.iter().map(|entry| entry.pair()).collect();
            entries.is_some() && written.as_ref() == Some(pairs)
        }
        Value::Text(text) => item.string().as_ref() == Some(text),
        other => source[item.value.clone()] == other.text(&[]),
    };
    if is_current {
        return None;
    }
    if wanted.is_default() && kept.is_empty() {
        let line = line_of(source, item.place.start).start..line_of(source, item.place.end).end;
        let is_alone = source[line.clone()].trim() == &source[item.place.clone()];
        return Some((if is_alone { line } else { item.place.clone() }, String::new()));
    }
    let kept_line = |entry: &&Item| {
        let comment = source[entry.place.end..line_of(source, entry.place.end).end].trim();
        format!(
            "{},  {}",
            &source[entry.value.clone()],
            if comment.starts_with('#') { comment } else { "# keep" }
        )
    };
    Some((item.value.clone(), wanted.text(&kept.iter().map(kept_line).collect::<Vec<_>>())))
}

/// Makes the `load` of Argus's definitions name those that the file calls.
fn with_load(source: &str) -> Result<String, usize> {
    const SYMBOLS: [&str; 7] = [
        "argus_app_test",
        "argus_check",
        "argus_jest_test",
        "argus_library",
        "argus_project",
        "argus_test",
        "package_files",
    ];
    let calls = calls(source)?;
    let loads: Vec<_> = calls.iter().filter(|call| call.kind == "load").collect();
    let is_ours = |call: &&&Call| {
        call.arguments.first().and_then(Item::string).as_deref() == Some(DEFINITIONS)
    };
    let ours = loads.iter().find(is_ours);
    let names_in = |call: &Call| -> Vec<String> {
        call.arguments
            .iter()
            .skip(1)
            .filter_map(|it| it.keyword.map(String::from).or_else(|| it.string()))
            .collect()
    };
    // A team may load a macro of its own under one of these names.
    let elsewhere: Vec<_> =
        loads.iter().filter(|call| !is_ours(call)).flat_map(|call| names_in(call)).collect();
    let is_needed = |name: &&str| {
        source.contains(&format!("{name}(")) && !elsewhere.iter().any(|it| it == name)
    };
    let needed: Vec<_> = SYMBOLS.into_iter().filter(is_needed).map(quote).collect();

    let written = ours.iter().flat_map(|call| &call.arguments[1..]);
    let is_managed = |item: &Item| {
        item.keyword.is_none() && item.string().is_some_and(|it| SYMBOLS.contains(&&*it))
    };
    let (managed, others): (Vec<_>, Vec<_>) = written.partition(|item| is_managed(item));
    let present: BTreeSet<_> =
        managed.iter().filter_map(|item| item.string()).map(|it| quote(&it)).collect();
    if present.iter().eq(&needed) {
        return Ok(source.to_owned());
    }
    let others =
        others.iter().map(|item| source[item.place.clone()].trim_end_matches(',').to_owned());
    let symbols: Vec<_> = needed.into_iter().chain(others).collect();
    let load = if symbols.is_empty() {
        String::new()
    } else {
        format!("load({}, {})", quote(DEFINITIONS), symbols.join(", "))
    };
    let edit = match (ours, loads.first()) {
        (Some(call), _) => (call.place.clone(), load),
        (None, Some(first)) => (first.place.start..first.place.start, load + "\n"),
        (None, None) => {
            let start = calls
                .first()
                .map_or(0, |call| source[..call.place.start].rfind("\n\n").map_or(0, |it| it + 2));
            (start..start, load + "\n\n")
        }
    };
    Ok(apply(source, vec![edit]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suite(deps: &[&str]) -> Rule {
        let deps = Value::List(deps.iter().map(|it| (*it).to_owned()).collect());
        let attributes =
            vec![("size", Value::Initial("\"small\"")), ("config", Value::Absent), ("deps", deps)];
        Rule { kind: "argus_test", name: "tests".into(), attributes }
    }

    fn updated(source: &str, deps: &[&str]) -> String {
        let text = update(source, &[suite(deps)], |name| name == "old").unwrap();
        assert_eq!(update(&text, &[suite(deps)], |_| false).unwrap(), text);
        text
    }

    #[test]
    fn what_people_wrote_is_kept() {
        let before = r#"# A (note.
load("@rules_argus//rules:defs.bzl", "ArgusInfo", "argus_library", "argus_test")

argus_library(name = "old")

genrule(name = 'other', cmd = """ ") """)

argus_test(
    name = "tests",
    config = "a.json",
    tags = ["slow"],  # Why.
    deps = [
        ":gone",
        ":mine",  # keep: it is read by path
    ],
)
"#;
        let after = before
            .replace(
                "\"ArgusInfo\", \"argus_library\", \"argus_test\"",
                "\"argus_test\", \"ArgusInfo\"",
            )
            .replace("argus_library(name = \"old\")\n\n", "")
            .replace("    config = \"a.json\",\n", "")
            .replace(":gone", ":new");
        assert_eq!(updated(before, &[":mine", ":new"]), after);
        assert_eq!(updated(&before.replace('\n', "\r\n"), &[":new"]), after.replace('\n', "\r\n"));
    }

    #[test]
    fn a_list_in_another_style_is_up_to_date() {
        let source = "load('@rules_argus//rules:defs.bzl', 'argus_test')\nargus_test(name = 'tests', deps = [':b', ':a'])\n";
        assert_eq!(updated(source, &[":a", ":b"]), source);
    }

    #[test]
    fn an_attribute_and_a_load_are_added() {
        let text = updated("argus_test(name = 'tests')\n", &[":a"]);
        assert_eq!(
            text,
            format!(
                "load(\"{DEFINITIONS}\", \"argus_test\")\n\nargus_test(name = 'tests',\n    deps = [\":a\"],)\n"
            )
        );
    }

    #[test]
    fn a_kept_rule_is_left_alone() {
        let source = "load('//:mine.bzl', 'argus_test')\n\n# keep\nargus_test(name = 'tests', config = 'a.json')\n";
        assert_eq!(updated(source, &[":a"]), source);
    }

    #[test]
    fn a_file_that_does_not_parse_gives_the_place() {
        assert_eq!(update("a()\nb(name = [)", &[], |_| false), Err(5));
        assert_eq!(update("a('b\\", &[], |_| false), Err(2));
    }
}
