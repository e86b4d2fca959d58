//! Which file an import means, which modules a test can reach, and which of them are the app.

mod aliases;
mod crawl;
mod custom;
mod disk_tree;
mod error;
mod file_system;
pub mod framework;
mod in_app;
mod linker;
mod links;
mod metro;
mod reach;
mod resolver;
mod roles;
mod scan;
mod scanner;
mod sources;
pub mod tree;

pub use crawl::crawl;
pub use disk_tree::{DiskTree, Observations};
pub use error::ResolveError;
pub use file_system::locate;
pub use linker::{Linkage, Linker, Start};
pub use links::{Link, Need, computed_link};
pub use reach::Reach;
pub use resolver::{Findings, Resolver, package_mocks};
pub use scan::Scan;
pub use scanner::{Scanned, ScannedModules, Scanner};
pub use sources::Sources;
pub use tree::{Entry, Listing, SourceTree};
