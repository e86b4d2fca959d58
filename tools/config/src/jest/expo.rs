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

/// Whether the preset answers a call in this source by looking for a mock in the caller's package.
pub fn asks_for_native_mock(source: &str) -> bool {
    ["requireNativeModule", "requireOptionalNativeModule", "requireNativeView"]
        .iter()
        .any(|call| source.contains(call))
}
