//! Reads a project's Jest, Vitest and Babel settings, and finds its tests.

mod babel;
mod discover;
mod error;
mod jest;
mod load;
mod locate;
mod machine;
mod node;
mod options;
mod paths;
mod plan;
mod preprocess;
mod reader;
mod resolver;
mod settings;
mod snapshot_resolver;
mod tsconfig;
mod vitest;
mod workspace;

pub use discover::{discover, discover_covered, discover_snapshots};
pub use error::ConfigError;
pub use load::{Request, load};
pub use locate::project_folder;
pub use resolver::JestResolver;
pub use settings::{ArgusSettings, GlobalHooks, Platform, Settings};
pub use workspace::{Project, TestEnvironment, Workspace};
