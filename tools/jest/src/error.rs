use std::io;

#[derive(Debug, thiserror::Error)]
pub enum JestError {
    #[error("cannot start Node: {0}")]
    Start(#[from] io::Error),
    /// The scripts word the reason.
    #[error("{0}")]
    Failed(String),
    /// With the end of what it printed.
    #[error(
        "Node stopped before it answered. Check that `node` is on the PATH, and that nothing calls `process.exit`.\n{0}"
    )]
    Died(String),
    #[error("Node gave an answer that Argus cannot read: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("the run was interrupted")]
    Interrupted,
}
