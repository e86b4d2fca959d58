//! The server as the `argus` command uses it: on the disk, with what earlier runs left.

mod answers;
mod changes;
mod disk_project;
mod linked;
mod traces;

pub use answers::Recheck;
pub use changes::Places;
pub use disk_project::{DiskProject, Inputs};
pub use linked::{Build, Linked};
