//! What `jest-expo` takes for granted.

use argus_core::config::ProjectConfig;

const SETUP: &str = "/jest-expo/src/preset/setup.js";
const PLATFORM: &str = "argus:src/in-project/expo-platform.ts";

/// The preset's setup file reads `process.env.EXPO_OS`, so that is set just before it runs.
pub(super) fn adapt(config: &mut ProjectConfig) {
    if let Some(position) = config.setup_files.iter().position(|file| file.ends_with(SETUP)) {
        config.setup_files.insert(position, PLATFORM.into());
    }
}
