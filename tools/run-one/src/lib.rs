//! Runs one test program on Hermes and gives its result.

mod args;
mod bundler_command;
mod child;
pub mod cli;
mod epilogue;
mod host;
mod inspector;
mod map_file;
mod parents;
mod pipe;
mod process;
mod profile;
mod remap;
mod replay;
mod runner;
mod seal;
mod shell;
mod signals;
mod snapshots;
mod time_zone;
mod verdict;

pub use args::RunArgs;
pub use argus_core::ports::{Cancel, Job};
pub use bundler_command::AnswerArgs;
pub use cli::identify_vm;
pub use inspector::{DEFAULT_PORT, Inspector, InspectorError};
pub use map_file::MapFile;
pub use replay::{Replayed, run_with_answers};
pub use runner::{Measurements, Mode, Runner};
pub use seal::SealError;
pub use signals::cancel_on_signals;
