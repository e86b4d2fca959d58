//! The exit policy.

use crate::result::Outcome;

/// Ordered from best to worst: a run exits with the maximum over its files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Passed = 0,
    /// A test or a hook failed.
    Failed = 1,
    /// Argus could not get a verdict, or was used wrongly.
    Error = 2,
}

impl From<Outcome> for Exit {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => Self::Passed,
            Outcome::Failed => Self::Failed,
            Outcome::Timeout | Outcome::ProtocolFailure | Outcome::InfrastructureFailure => {
                Self::Error
            }
        }
    }
}

impl From<Exit> for std::process::ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
