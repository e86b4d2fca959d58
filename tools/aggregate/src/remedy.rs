//! What would keep a file on Hermes, from its reason for Node.

use argus_core::names;

/// The first row whose sign is in the reason answers.
const REMEDIES: [(&str, &str); 8] = [
    ("`nodeTests`", "Take a file out of `nodeTests`, and run `argus compare` on it."),
    ("stock Hermes V1", "`argus provision --provision` builds a VM that can."),
    ("docblock", "Remove that line where a test can do without it."),
    ("for the web", "Only a project for a native platform runs on Hermes."),
    (
        "a DOM",
        r#"Put "testEnvironment": "node" in Argus's config, and the DOM's tests in `nodeTests`."#,
    ),
    (
        "`testEnvironment`",
        r#"Move that to a setup file or a mock, or put "testEnvironment": "node" in Argus's config."#,
    ),
    (
        "setup file",
        "Move that to the tests that need it, or put it under `if (!globalThis.HermesInternal)`.",
    ),
    ("", "Leave the file on Node, mock that, or give the tests that need it a file of their own."),
];

pub fn remedy(reason: &str) -> String {
    if let Some((_, addon)) = reason.split_once("the native addon ") {
        // "The addon of" names only the tool that searched for it.
        let package = addon.split(' ').next().and_then(names::package_of).unwrap_or("its-package");
        return format!(
            r#"Give it a stand-in in Argus's config: "moduleNameMapper": {{"^{package}$": "<rootDir>/stand-in.js"}}"#
        );
    }
    REMEDIES.iter().find(|(sign, _)| reason.contains(sign)).map_or("", |row| row.1).to_owned()
}
