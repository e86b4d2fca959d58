//! Turns one source file into one module that Hermes runs correctly.

mod build;
mod commonjs;
mod coverage;
mod emit;
mod flow;
mod guard;
mod hoist_mocks;
mod inline_snapshots;
mod limits;
mod lower;
mod mappings;
mod module;
mod names;
mod nesting;
mod node_globals;
mod object_super;
mod parse;
mod pipeline;
mod requests;
mod source;
mod strip;
mod survey;
mod test_api;

pub use inline_snapshots::write_inline_snapshots;
pub use limits::STACK_BYTES;
pub use module::{Module, Options, Request, RequestKind, TransformError};
pub use pipeline::transform;
