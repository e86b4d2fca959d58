//! What keeps a file from getting as far as a verdict.

use std::io;

use argus_core::ports::ServeError;

use crate::seal::SealError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum LaunchError {
    #[error("cannot run the VM: {0}")]
    Io(#[from] io::Error),
    #[error(transparent)]
    Seal(#[from] SealError),
    #[error("Argus cannot answer the test: {0}")]
    Serve(#[from] ServeError),
    #[error(
        "TZ is `{zone}`, and {folder} has no such time zone. Name one such as America/New_York, or \
         install the system's `tzdata` package."
    )]
    UnknownTimeZone { zone: String, folder: &'static str },
    #[error(
        "After {0} runs this file still asks for new modules or files. A stock Hermes V1 runs a \
         file again for each, so a name must be the same on every run. Look for one made from \
         the time or from a random number, or use a VM with Argus's host."
    )]
    AsksWithoutEnd(usize),
}
