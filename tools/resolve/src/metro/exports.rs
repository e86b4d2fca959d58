//! The `exports` and `imports` of a manifest, as Metro reads them. Where Node would refuse an
//! import, Metro goes on to look for a file, so these only say that they have no answer.

use serde_json::Value;

/// The path in the package that `field` gives for `key`, which is `.`, `./path` or `#name`.
pub(super) fn target(field: &Value, key: &str, has: &dyn Fn(&str) -> bool) -> Option<String> {
    let field = first_choice(field)?;
    let is_by_key =
        |map: &&serde_json::Map<_, _>| map.keys().any(|it: &String| it.starts_with(['.', '#']));
    let Some(by_key) = field.as_object().filter(is_by_key) else {
        return (key == ".").then(|| under_conditions(field, has))?.map(String::from);
    };
    if let Some(exact) = by_key.get(key).and_then(|value| under_conditions(value, has)) {
        return Some(exact.into());
    }
    let matches = by_key.iter().filter_map(|(pattern, value)| {
        let (start, end) = pattern.split_once('*')?;
        let filling = key.strip_prefix(start)?.strip_suffix(end)?;
        Some(((start.len(), pattern.len()), filling, value))
    });
    let (_, filling, value) = matches.max_by_key(|(closeness, ..)| *closeness)?;
    Some(under_conditions(value, has)?.replace('*', filling))
}

fn first_choice(value: &Value) -> Option<&Value> {
    value.as_array().map_or(Some(value), |choices| choices.first())
}

/// Unlike Node, Metro never comes back from a condition that it has entered.
fn under_conditions<'v>(value: &'v Value, has: &dyn Fn(&str) -> bool) -> Option<&'v str> {
    match first_choice(value)? {
        Value::String(path) => path.starts_with("./").then_some(path),
        Value::Object(by_condition) => {
            under_conditions(by_condition.iter().find(|(name, _)| has(name))?.1, has)
        }
        _ => None,
    }
}
