//! How large and how deeply nested a file may be.

use crate::{TransformError, source::Source};

/// On a thread with this much stack, only unusual files make a transform allocate a larger one.
pub const STACK_BYTES: usize = 64 << 20;

const MAX_SOURCE_BYTES: usize = 32 << 20;

/// Statements, expressions, patterns and types inside one another. No Hermes compiles more.
pub(crate) const MAX_NESTING: usize = 1000;

/// The operands of one run of `+` and `-`, which Hermes compiles without recursion.
pub(crate) const MAX_SUM_OPERANDS: usize = 10_000;

/// The most stack that swc takes for one open bracket, and for any other token.
const BRACKET_BYTES: usize = 48 << 10;
const TOKEN_BYTES: usize = 8 << 10;
const BASE_BYTES: usize = 4 << 20;
const MAX_STACK_BYTES: usize = 1 << 30;

pub(crate) fn check_size(text: &str) -> Result<(), TransformError> {
    if text.len() <= MAX_SOURCE_BYTES {
        return Ok(());
    }
    let message = format!(
        "The file has {} bytes, and the limit is {} MiB. Split it, or mock it with a factory.",
        text.len(),
        MAX_SOURCE_BYTES >> 20
    );
    Err(TransformError { message, position: None })
}

pub(crate) fn too_deep() -> String {
    format!(
        "The code is nested too deeply: the limit is {MAX_NESTING} levels, or {MAX_SUM_OPERANDS} \
         operands in one sum. Move the inner parts into variables or functions."
    )
}

/// The stack that parsing may take. swc's parser has no depth limit, so this must be known
/// before it runs: each token that no `,`, `;` or closing bracket has ended may hold a frame.
pub(crate) fn stack_needed(source: &Source) -> Result<usize, TransformError> {
    let bytes = source.text.as_bytes();
    let mut outer = Vec::new();
    // What the enclosing brackets hold, what `;` gives back, and what `,` gives back too.
    let (mut held, mut statement, mut operand) = (BASE_BYTES, 0, 0);
    let mut most = 0;
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let mut length = 1;
        match byte {
            b'(' | b'[' | b'{' => {
                outer.push((held, statement, operand));
                (held, statement, operand) = (held + statement + operand + BRACKET_BYTES, 0, 0);
            }
            b')' | b']' | b'}' => {
                (held, statement, operand) = outer.pop().unwrap_or((held, statement, operand));
                operand += TOKEN_BYTES;
            }
            b';' if !rest[1..].trim_ascii_start().starts_with(b"else") => {
                (statement, operand) = (0, 0);
            }
            b',' => operand = 0,
            // Type arguments nest across commas.
            b'<' => statement += 2 * TOKEN_BYTES,
            b'/' | b'"' | b'\'' => {
                length = opaque_length(rest);
                operand += usize::from(length == 1) * TOKEN_BYTES;
            }
            _ if byte.is_ascii_whitespace() => {}
            _ => {
                let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
                length = rest.iter().take_while(in_word).count().max(1);
                operand += TOKEN_BYTES;
            }
        }
        most = most.max(held + statement + operand);
        if most > MAX_STACK_BYTES {
            return Err(source.error_at(Some(at), too_deep()));
        }
        at += length;
    }
    Ok(most)
}

/// The length of the comment or string that `rest` starts with, or else 1.
fn opaque_length(rest: &[u8]) -> usize {
    match rest {
        [b'/', b'/', ..] => rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len()),
        [b'/', b'*', tail @ ..] => {
            tail.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4)
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            loop {
                match rest.get(at) {
                    Some(byte) if byte == quote => return at + 1,
                    Some(b'\\') => at += 2,
                    // An apostrophe in JSX text, a template or a regular expression.
                    Some(b'\n') | None => return 1,
                    Some(_) => at += 1,
                }
            }
        }
        _ => 1,
    }
}
