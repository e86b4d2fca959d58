//! Runs one test program on Hermes and gives its result.

mod args;
mod bundler_command;
mod child;
pub mod cli;
mod map_file;
mod process;
mod remap;
mod replay;
mod runner;
mod seal;
mod signals;
mod snapshots;
mod time_zone;
mod verdict;

pub use args::RunArgs;
pub use argus_core::ports::{Cancel, Job};
pub use bundler_command::AnswerArgs;
pub use cli::identify_vm;
pub use map_file::MapFile;
pub use replay::{Replayed, run_with_answers};
pub use runner::Runner;
pub use seal::SealError;
pub use signals::cancel_on_signals;
