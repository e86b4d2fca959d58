//! The warnings for the options that Argus does not honour.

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

/// Each with the reason.
const IGNORED: [(&str, &str); 9] = [
    ("watchPlugins", "--watch has its own keys"),
    ("testSequencer", "each file has a VM of its own, and results come in order of path"),
    ("notify", "Argus sends no desktop notifications"),
    ("notifyMode", "Argus sends no desktop notifications"),
    ("detectOpenHandles", "nothing outlives a file's VM"),
    ("prettierPath", "inline snapshots are written without Prettier"),
    ("slowTestThreshold", "use --slowest"),
    ("dependencyExtractor", "Argus follows the imports that it bundles"),
    ("forceCoverageMatch", "test files are never covered"),
];

/// Beside `projects`, Jest passes over the options that a project has, so those get no warning.
pub(super) fn warn_of_options(reader: &mut Reader, options: &Options) {
    reader.known_options.extend(options.taken.iter().cloned());
    for (option, _) in options.remaining() {
        if MOOT.contains(&option) || reader.known_options.contains(option) {
            continue;
        }
        let known = IGNORED.iter().find(|(name, _)| *name == option).map(|(_, reason)| *reason);
        let reason = known.unwrap_or("Argus has no such option; check its spelling");
        reader.warn(format!("`{option}` is ignored: {reason}"));
    }
}

pub(super) fn warn_of_haste_options(reader: &mut Reader, haste: &Options) {
    let moot =
        ["computeSha1", "enableSymlinks", "forceNodeFilesystemAPI", "throwOnModuleCollision"];
    for (option, _) in haste.remaining().filter(|(option, _)| !moot.contains(option)) {
        reader.warn(format!("`haste.{option}` is ignored: modules are found by their paths"));
    }
}
