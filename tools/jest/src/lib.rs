//! The project's own Jest, for what only Node can run. The scripts in `node/` drive it.

mod engine;
mod error;
mod host;
mod invocation;
mod reported;
mod reporters;

pub use engine::{Hook, Jest, RunSettings};
pub use error::JestError;
pub use invocation::{Invocation, Project};
pub use reporters::{ReporterPlan, Reporters};
