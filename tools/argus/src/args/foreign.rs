//! The flags of Jest that Argus lacks. One that could change a verdict is refused.

#[derive(Clone, Copy)]
pub(super) enum Treatment {
    Ignored(&'static str),
    Refused(&'static str),
}

pub(super) struct ForeignFlag {
    pub(super) name: &'static str,
    pub(super) takes_value: bool,
    pub(super) treatment: Treatment,
}

/// A name that ends in `=` takes a value.
const FLAGS: &[(&[&str], Treatment)] = &[
    (
        &["forceExit", "detectOpenHandles", "openHandlesTimeout="],
        Treatment::Ignored("each VM exits with its file"),
    ),
    (
        &["logHeapUsage", "workerIdleMemoryLimit=", "workerThreads"],
        Treatment::Ignored("each file has a process of its own, capped by --memory-limit"),
    ),
    (&["watchman"], Treatment::Ignored("Argus finds and watches files by itself")),
    (&["prettierPath="], Treatment::Ignored("inline snapshots are written without Prettier")),
    (
        &["expand", "noStackTrace", "notify", "notifyMode="],
        Treatment::Ignored("Argus's reports have no such setting"),
    ),
    (&["errorOnDeprecated"], Treatment::Ignored("Argus has none of the deprecated APIs")),
    (&["debug"], Treatment::Ignored("use --showConfig or `argus doctor`")),
    (&["testSequencer="], Treatment::Ignored("the slowest files always start first")),
    (
        &["filter=", "resolver=", "runner=", "testRunner="],
        Treatment::Refused("it names a Node module, and tests run on Hermes"),
    ),
    (&["detectLeaks", "transform="], Treatment::Refused("set it in the config")),
    (&["init"], Treatment::Refused("run `argus init`")),
];

pub(super) fn find(name: &str) -> Option<ForeignFlag> {
    FLAGS.iter().find_map(|&(names, treatment)| {
        let entry = names.iter().find(|entry| same_name(entry.trim_end_matches('='), name))?;
        let name = entry.trim_end_matches('=');
        Some(ForeignFlag { name, takes_value: entry.ends_with('='), treatment })
    })
}

/// Whether two names differ only in case and dashes.
pub(super) fn same_name(left: &str, right: &str) -> bool {
    let letters = |name| str::bytes(name).filter(|b| *b != b'-').map(|b| b.to_ascii_lowercase());
    letters(left).eq(letters(right))
}
