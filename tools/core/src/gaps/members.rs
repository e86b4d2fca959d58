//! Tells from a failure's line which member was missing. Hermes says only that something was undefined.

/// Such as `process.nextTick`, if the failure at `column` of `line` comes from a member that `owner` lacks.
pub(crate) fn missing_member(
    owner: &str,
    message: &str,
    line: &str,
    column: u32,
) -> Option<String> {
    line.match_indices(&format!("{owner}.")).find_map(|(start, prefix)| {
        let member = leading_name(&line[start + prefix.len()..]);
        let path = format!("{prefix}{member}");
        let is_whole_name = !line[..start].ends_with(is_in_name);
        (is_whole_name && is_undefined(&path, message, line, column)).then_some(path)
    })
}

/// Whether what failed is a call of `path`, or the reading of one of its properties. The position
/// is that of a name, or of the `(` or the `.` after it.
pub(super) fn is_undefined(path: &str, message: &str, line: &str, column: u32) -> bool {
    let says = |text: &str| message.contains(text);
    let is_call = says("undefined is not a function")
        || says("Cannot read property 'prototype' of undefined")
        || says("used as a constructor");
    line.match_indices(path).any(|(start, _)| {
        let (before, after) = (&line[..start], &line[start + path.len()..]);
        let is_use = match after.strip_prefix('.').map(leading_name) {
            Some(key) => says(&format!("Cannot read property '{key}' of undefined")),
            None => is_call && after.starts_with(['(', '<']),
        };
        let start = before.strip_suffix("new ").unwrap_or(before).encode_utf16().count();
        let end = before.encode_utf16().count() + path.len();
        is_use && (start..=end + 2).contains(&(column as usize))
    })
}

fn leading_name(text: &str) -> &str {
    &text[..text.find(|letter| !is_in_name(letter)).unwrap_or(text.len())]
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}
