//! What the watch prints around a report.

use std::io::{self, IsTerminal};

use argus_aggregate::explanation;
use console::{Term, style};

use super::scope::Scope;
use crate::{args::SelectArgs, output::say};

const KEYS: [(&str, &str); 10] = [
    ("a", "run all tests"),
    ("f", "run only the files that are failing, or stop doing so"),
    ("o", "run only the files that changes affect"),
    ("p", "filter by file path"),
    ("t", "filter by test name"),
    ("c", "clear the filters"),
    ("u", "update the snapshots of the last run"),
    ("e", "explain why each file of the last run ran"),
    ("Enter", "run again, ignoring cached results"),
    ("q", "quit"),
];

pub(super) fn clear() {
    if io::stdout().is_terminal() {
        Term::stdout().write_str("\x1b[2J\x1b[3J\x1b[H").ok();
    } else {
        say("");
    }
}

pub(super) fn keys(select: &SelectArgs, scope: Scope) {
    let mut status = match scope {
        Scope::Affected => "affected files",
        Scope::All => "all files",
        Scope::Failed => "failing files",
    }
    .to_owned();
    let paths = select.path_patterns().into_iter().map(|pattern| ("path", pattern));
    for (subject, pattern) in paths.chain(select.name_pattern.clone().map(|it| ("name", it))) {
        status = format!("{status}, {subject} {}", style(format!("/{pattern}/")).yellow());
    }
    say(format!("\n{} {status}", style("Watching").cyan().bold()));
    let labels = [
        "a all",
        "f failed",
        "o changed",
        "p path",
        "t name",
        "u update",
        "e explain",
        "w help",
        "q quit",
    ];
    let labels = labels.map(|label| label.split_at(1));
    say(labels
        .map(|(key, label)| format!("{}{}", style(key).bold(), style(label).dim()))
        .join("  "));
}

pub(super) fn help() {
    say(format!("\n{}", style("Watch keys").bold()));
    for (key, action) in KEYS {
        say(format!("  {:6} {action}", style(key).bold()));
    }
}

pub(super) fn explain(lines: &[String]) {
    let text = if lines.is_empty() { "No file has run yet.".into() } else { explanation(lines) };
    say(format!("\n{}\n{text}", style("Why each file ran").bold()));
}

pub(super) fn ask(subject: &str) {
    clear();
    say(style(format!("Filter {subject} by a pattern")).bold());
    say(style("Enter applies it, and Esc goes back.\n").dim());
}

pub(super) fn answer(text: &str) {
    if io::stdout().is_terminal() {
        Term::stdout().write_str(&format!("\r\x1b[K{} {text}", style("pattern ›").dim())).ok();
    }
}
