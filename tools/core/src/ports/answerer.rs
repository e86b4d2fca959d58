use crate::{program::TestBundle, request::Request};

/// Answers what a running test asked, by adding to its bundle for the next run.
pub trait Answerer {
    /// `misses` holds, for each run of the file so far, the requests that had no answer. Those of
    /// the last run must be answered. An error is a reason, in words for the user.
    fn answer(&self, bundle: &mut TestBundle, misses: &[Vec<Request>]) -> Result<(), String>;
}
