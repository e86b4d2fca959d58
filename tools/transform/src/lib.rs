//! Turns one source file into one module that Hermes runs correctly.

mod module;

pub use module::{Module, Options, Request, RequestKind, TransformError};
