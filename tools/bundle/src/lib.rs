//! Resolves, transforms and links test files into programs for Hermes.

mod tree;

pub use tree::{Entry, Listing, SourceTree};
