//! Reads a project's Jest, Vitest and Babel settings, and finds its tests.

mod apps;
mod babel;
mod detours;
mod discover;
mod error;
mod jest;
mod load;
mod locate;
mod machine;
mod metro;
mod node_tests;
mod options;
mod paths;
mod plan;
mod preprocess;
mod reader;
mod resolver;
mod saved;
mod settings;
mod snapshot_resolver;
mod tsconfig;
mod vitest;
mod workspace;

pub use apps::reload_metro;
pub use detours::{Detours, Recorder, Replay};
pub use discover::{
    Discovered, covered_among, discover, discover_covered, searched_among, tests_among,
};
pub use error::ConfigError;
pub use jest::expo::asks_for_native_mock;
pub use load::{Request, load};
pub use locate::{has_config, is_landmark, project_folder};
pub use metro::NodeMetro;
pub use node_tests::NodeTests;
pub use plan::Plan;
pub use preprocess::NodeSetup;
pub use reader::ConfigInputs;
pub use resolver::JestResolver;
pub use saved::{
    Checkout, Extras, LOCK_FILES, SavedConfig, fingerprint, install_folder, is_unchanged,
    without_ranges,
};
pub use settings::{ArgusSettings, GlobalHooks, Platform, Settings};
pub use workspace::{Project, TestEnvironment, Workspace};
