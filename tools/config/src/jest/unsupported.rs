//! The options that Argus does not honour.

use crate::{options::Options, reader::Reader};

/// They tune how Jest itself works, and Argus gives what they ask for, or has no use for it.
const MOOT: [&str; 11] = [
    "$schema",
    "cache",
    "errorOnDeprecated",
    "extensionsToTreatAsEsm",
    "forceExit",
    "id",
    "openHandlesTimeout",
    "sandboxInjectedGlobals",
    "watchman",
    "workerIdleMemoryLimit",
    "workerThreads",
];

/// Jest still needs them, so there is nothing to mend, and only `argus doctor` names them.
const IGNORED: [&str; 9] = [
    "dependencyExtractor",
    "detectOpenHandles",
    "forceCoverageMatch",
    "notify",
    "notifyMode",
    "prettierPath",
    "slowTestThreshold",
    "testSequencer",
    "watchPlugins",
];

/// Beside `projects`, Jest passes over the options that a project has, so those get no warning.
pub(super) fn warn_of_options(reader: &mut Reader, options: &Options) {
    reader.known_options.extend(options.taken.iter().cloned());
    for (option, _) in options.remaining() {
        if IGNORED.contains(&option) {
            reader.ignored_options.insert(option.into());
        } else if !MOOT.contains(&option) && !reader.known_options.contains(option) {
            reader.warn(format!(
                "`{option}` is ignored: Argus has no such option; check its spelling"
            ));
        }
    }
}

pub(super) fn note_haste_options(reader: &mut Reader, haste: &Options) {
    let moot =
        ["computeSha1", "enableSymlinks", "forceNodeFilesystemAPI", "throwOnModuleCollision"];
    for (option, _) in haste.remaining().filter(|(option, _)| !moot.contains(option)) {
        reader.ignored_options.insert(format!("haste.{option}"));
    }
}
