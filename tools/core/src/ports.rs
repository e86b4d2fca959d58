//! The seams between the stages. Each port has its adapters in the crate of that stage.

mod answerer;
mod bundler;
mod engine;
mod job;
mod listener;
mod preprocessor;
mod provisioner;
mod reporter;
pub mod resolver;

pub use answerer::Answerer;
pub use bundler::{Build, Bundler, LinkedSuite, SourceMaps};
pub use engine::{Cancel, Engine, Stop, TestFile};
pub use job::Job;
pub use listener::{Listener, Response};
pub use preprocessor::{Prepared, Preprocessed, Preprocessor, SourceFile, ToolInputs};
pub use provisioner::{HermesProvisioner, Offer};
pub use reporter::Reporter;
