//! The bundler as the `argus` command uses it: on the disk, with what earlier runs left.

mod changes;
mod disk_graph;
mod linked;
mod outline;
mod request_log;

pub use changes::Places;
pub use disk_graph::{DiskGraph, coverage_maps_of};
pub use outline::{Import, ModuleOutline, Outline};
