//! Resolves, transforms and links test files into programs for Hermes.

mod assets;
pub mod cli;
mod compile;
mod coverage;
mod declared_tree;
mod disk_tree;
mod error;
mod framework;
mod graph;
mod javascript;
mod link;
mod links;
mod load;
mod resolve;
mod standalone;
mod tree;
pub mod worker;

pub use declared_tree::ActionInputs;
pub use error::BundleError;
pub use graph::Graph;
pub use link::Linked;
pub use standalone::{Inputs, coverage_maps_of, load_graph, tool_identity};
pub use tree::{Entry, Listing, SourceTree};
