//! Waiting for another process.

use std::{
    thread,
    time::{Duration, Instant},
};

/// Long enough for a busy machine: it only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(90);

/// Polls until `check` gives a value.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(25));
    }
}
