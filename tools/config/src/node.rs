//! Asking the project's own JavaScript, and remembering the answers.

mod evaluator;
mod host;
mod inputs;
mod process;
mod scripts;

pub(crate) use evaluator::Evaluator;
pub(crate) use host::{Handover, Host};
pub(crate) use inputs::Inputs;
pub(crate) use process::{Node, NodeError};
pub(crate) use scripts::scripts_digest;
