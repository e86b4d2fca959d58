//! Turns the results of test files into reports and an exit code.

mod annotations;
mod args;
mod coverage;
mod error;
mod inputs;
mod json;
mod junit;
pub mod lcov_merge;
mod remedy;
mod report;
mod run;
#[cfg(test)]
mod samples;
mod terminal;
pub mod text;
mod totals;

pub use args::{Annotations, ReportArgs};
pub use coverage::{Coverage, CoverageMaps};
pub use error::ReportError;
pub use inputs::read_results;
pub use junit::junit;
pub use remedy::remedy;
pub use report::{Report, explanation};
pub use run::{Ending, Plan};
pub use terminal::{Heartbeat, failure::headline};
