//! Writes small pieces of JavaScript.

/// A string literal.
pub(crate) fn quote(text: &str) -> String {
    serde_json::to_string(text).expect("any text is JSON")
}

/// A statement that throws an error of this class.
pub(crate) fn throw(class: &str, message: &str) -> String {
    format!("throw new {class}({});", quote(message))
}

/// One character for each byte. JavaScript turns that back into bytes faster than it does base64.
pub(crate) fn bytes_as_text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

pub(crate) fn text_as_bytes(text: &str) -> Vec<u8> {
    text.chars().filter_map(|character| u8::try_from(character).ok()).collect()
}
