//! Asking the project's own JavaScript, and remembering the answers.

mod evaluator;
mod inputs;
mod process;

pub(crate) use evaluator::Evaluator;
pub(crate) use inputs::Inputs;
pub(crate) use process::{Node, NodeError, scripts_digest};
