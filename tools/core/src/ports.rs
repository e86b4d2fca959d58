//! The seams between the stages. Each port has its adapters in the crate of that stage.

mod answerer;
mod bundler;
mod engine;
mod job;
mod listener;
mod provisioner;
mod reporter;
pub mod resolver;

pub use answerer::Answerer;
pub use bundler::{Bundler, Preprocessed, Preprocessor, SourceMaps};
pub use engine::{Cancel, Engine, Stop, TestFile};
pub use job::Job;
pub use listener::{Listener, Response};
pub use provisioner::{HermesProvisioner, Offer};
pub use reporter::Reporter;
