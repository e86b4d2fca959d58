//! Turns one source file into one module that Hermes runs correctly.

mod build;
mod codegen;
mod commonjs;
mod coverage;
mod declarations;
mod dynamic_import;
mod emit;
mod error_prototypes;
mod exports;
mod flow;
mod guard;
mod hoist_mocks;
mod inline_snapshots;
mod leftovers;
mod limits;
mod lower;
mod mappings;
mod marks;
mod members;
mod module;
mod names;
mod nesting;
mod node_globals;
mod object_spread;
mod object_super;
mod parameters;
mod parse;
mod pipeline;
mod refusals;
mod regex;
mod requests;
mod shipped;
mod source;
mod stack;
mod strip;
mod survey;
mod test_api;
mod usage;
mod worklets;

pub use inline_snapshots::write_inline_snapshots;
pub use limits::STACK_BYTES;
pub use module::{
    Context, CoverageComments, Imports, Module, Options, Request, RequestKind, TransformError,
};
pub use pipeline::{scan, transform};
