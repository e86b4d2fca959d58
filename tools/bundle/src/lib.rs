//! Resolves, transforms and links test files into programs for Hermes.

mod answer;
mod assets;
pub mod cli;
mod compile;
mod declared_tree;
mod disk_tree;
mod error;
mod framework;
mod graph;
mod inputs;
mod javascript;
mod link;
mod links;
mod load;
mod neighbours;
mod resolve;
mod roles;
mod standalone;
mod tree;
pub mod worker;
mod workspace;

pub use declared_tree::ActionInputs;
pub use error::BundleError;
pub use graph::start_threads;
pub use inputs::{Inputs, tool_identity};
pub use standalone::{DiskGraph, Import, ModuleOutline, Outline, Places, coverage_maps_of};
pub use tree::{Entry, Listing, SourceTree};
