//! The one way to run the project's own JavaScript: a Node process with the scripts of `js/`, which
//! takes the requests of [`protocol`].

mod command;
mod conversation;
mod environments;
mod inputs;
mod jest;
mod pool;
mod process;
pub mod protocol;
mod published;
mod reporters;
mod tracked;

pub use conversation::Conversation;
pub use environments::{Environment, Environments};
pub use inputs::Inputs;
pub use jest::Jest;
pub use pool::{Moving, Pool};
pub use process::{NODE_ON_PATH, NodeError, interrupt};
pub use reporters::Reporters;
