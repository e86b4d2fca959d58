//! The flags of a command line that can have a part in a verdict.

use clap::{Arg, ArgMatches, Command, parser::ValueSource};

/// Of the flags for running, these choose or observe runs, and do not change one.
const LEFT_OUT: [&str; 10] = [
    "bail",
    "concurrency",
    "explain",
    "in_band",
    "isolate_tests",
    "repeat",
    "rerun",
    "seed",
    "show_seed",
    "update_snapshots",
];

/// `command` has the flags for running, for the config and for the VM.
pub(super) fn flags_in(command: &Command, matches: &ArgMatches) -> Vec<String> {
    let is_kept = |flag: &&Arg| {
        let id = flag.get_id().as_str();
        !LEFT_OUT.contains(&id) && matches.value_source(id) == Some(ValueSource::CommandLine)
    };
    let spell = |flag: &Arg| {
        let name = format!("--{}", flag.get_long().unwrap_or_default());
        if !flag.get_action().takes_values() {
            return vec![name];
        }
        let values = matches.get_raw(flag.get_id().as_str()).into_iter().flatten();
        values.map(|value| format!("{name}={}", value.display())).collect()
    };
    command.get_arguments().filter(is_kept).flat_map(spell).collect()
}
