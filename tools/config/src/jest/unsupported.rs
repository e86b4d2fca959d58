//! The warnings for the options that Argus does not honour.

use serde_json::Value;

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

/// Options for the run as a whole.
const REFUSED_FOR_RUN: [(&str, &str); 5] = [
    ("watchPlugins", "--watch has its own keys"),
    ("testSequencer", "each file has a VM of its own, and results come in order of path"),
    ("testFailureExitCode", "the exit code is 1 for a failed test and 2 for a broken file"),
    ("notify", "Argus sends no desktop notifications"),
    ("notifyMode", "Argus sends no desktop notifications"),
];

const REFUSED_FOR_PROJECT: [(&str, &str); 7] = [
    ("coverageProvider", "coverage is counted as Istanbul counts it"),
    ("detectOpenHandles", "nothing outlives a file's VM"),
    ("prettierPath", "inline snapshots are written without Prettier"),
    ("slowTestThreshold", "use --slowest"),
    ("dependencyExtractor", "Argus follows the imports that it bundles"),
    ("forceCoverageMatch", "test files are never covered"),
    ("waitForUnhandledRejections", "an unhandled rejection always fails its test"),
];

const PROJECT_OPTIONS: [&str; 36] = [
    "automock",
    "clearMocks",
    "collectCoverageFrom",
    "coveragePathIgnorePatterns",
    "displayName",
    "fakeTimers",
    "globals",
    "haste",
    "injectGlobals",
    "maxConcurrency",
    "moduleDirectories",
    "moduleFileExtensions",
    "moduleNameMapper",
    "modulePathIgnorePatterns",
    "modulePaths",
    "nodeTests",
    "polyfills",
    "resetMocks",
    "resetModules",
    "resolver",
    "restoreMocks",
    "roots",
    "setupFiles",
    "setupFilesAfterEnv",
    "snapshotFormat",
    "snapshotResolver",
    "snapshotSerializers",
    "testEnvironment",
    "testEnvironmentOptions",
    "testMatch",
    "testPathIgnorePatterns",
    "testRegex",
    "testTimeout",
    "tooling",
    "transform",
    "transformIgnorePatterns",
];

pub(super) fn warn_of_project_options(reader: &mut Reader, options: &Options) {
    for (option, value) in options.remaining() {
        if MOOT.contains(&option) || is_default(option, value) {
            continue;
        }
        let mut refused = REFUSED_FOR_RUN.iter().chain(&REFUSED_FOR_PROJECT);
        let known = refused.find(|(name, _)| *name == option).map(|(_, reason)| *reason);
        let reason = known.unwrap_or("Argus has no such option; check its spelling");
        reader.warn(format!("`{option}` is ignored: {reason}"));
    }
}

/// Beside `projects`, Jest reads only the options for the run as a whole.
pub(super) fn warn_of_run_options(reader: &mut Reader, options: &Options) {
    let mut options = options.clone();
    options.values.retain(|option, _| !PROJECT_OPTIONS.contains(&option.as_str()));
    warn_of_project_options(reader, &options);
}

pub(super) fn warn_of_haste_options(reader: &mut Reader, haste: &Options) {
    let moot =
        ["computeSha1", "enableSymlinks", "forceNodeFilesystemAPI", "throwOnModuleCollision"];
    for (option, _) in haste.remaining().filter(|(option, _)| !moot.contains(option)) {
        reader.warn(format!("`haste.{option}` is ignored: modules are found by their paths"));
    }
}

fn is_default(option: &str, value: &Value) -> bool {
    option == "coverageProvider" && value == "babel"
}
