//! Shows that something slow is going on: a live line on a terminal, one plain line elsewhere.

use std::{
    io::{self, Write},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const TICK: Duration = Duration::from_millis(120);

/// The line is cleared when the bar is dropped.
pub(crate) fn start(activity: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix} ({elapsed}) {wide_msg}");
    let bar = ProgressBar::new_spinner()
        .with_style(style.expect("the template is valid"))
        .with_prefix(activity.to_owned())
        .with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        note(&format!("{activity}..."));
    } else {
        bar.enable_steady_tick(TICK);
    }
    bar
}

pub(crate) fn note(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}
