//! Turns an interrupt into a request to stop.

use std::io;

use argus_core::ports::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};

/// After this, SIGINT and SIGTERM only set the flag: the caller must notice it and exit.
pub fn cancel_on_signals() -> io::Result<Cancel> {
    let cancel = Cancel::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, cancel.flag())?;
    }
    Ok(cancel)
}
