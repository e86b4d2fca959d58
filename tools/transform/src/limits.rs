//! How large and how deeply nested a file may be.

use crate::TransformError;

/// On a thread with this much stack, only unusual files make a transform allocate a larger one.
pub const STACK_BYTES: usize = 64 << 20;

const MAX_SOURCE_BYTES: usize = 32 << 20;

/// Statements, expressions, patterns and types inside one another. No Hermes compiles more.
pub(crate) const MAX_NESTING: usize = 1000;

/// The operands of one run of `+` and `-`, which Hermes compiles without recursion.
pub(crate) const MAX_SUM_OPERANDS: usize = 10_000;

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
