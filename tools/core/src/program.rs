//! What the bundler hands to the engine: a prelude that a suite shares, and a bundle per test file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    config::RuntimeConfig, coverage::CoverageMap, format::Format, nonce::Nonce, request::Answers,
};

/// The file names that the two pieces have in the VM's stack traces. A module that the prelude
/// keeps as text is a piece of its own, named [`TEXT_PIECE_PREFIX`] and its slot.
pub const PRELUDE_PIECE: &str = "argus-prelude.js";
pub const EPILOGUE_PIECE: &str = "argus-epilogue.js";
pub const TEXT_PIECE_PREFIX: &str = "argus-module-";

/// One test file, linked against one prelude.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestBundle {
    /// The test file's name.
    pub path: String,
    pub display_name: Option<String>,
    pub root_dir: String,
    /// The Hermes release that the declared `react-native` ships. Only a link action fills it in.
    pub pinned_release: Option<String>,
    /// Stands where the nonce goes in the prelude that this bundle was linked against.
    pub placeholder: Nonce,
    pub config: RuntimeConfig,
    /// A JavaScript expression: the entry points, and the modules that the prelude lacks.
    pub code: String,
    pub map: ProgramMap,
    /// The maps of the instrumented modules that this file can reach.
    pub coverage: BTreeMap<String, CoverageMap>,
    /// The names of the slots that follow the prelude's.
    pub added_slots: Vec<String>,
    pub answers: Answers,
    /// For each package or helper that uses Node's globals and counts as the app, a module of the
    /// app that leads to it.
    pub app_importers: BTreeMap<String, String>,
    /// Sources that a test action may need for its answers, with one character for each byte.
    pub reserve: BTreeMap<String, String>,
}

impl Format for TestBundle {
    const NAME: &'static str = "argus-bundle";
    const VERSION: u32 = 1;
}

/// Where each module stands in the generated code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramMap {
    pub modules: Vec<MappedModule>,
}

impl Format for ProgramMap {
    const NAME: &'static str = "argus-map";
    const VERSION: u32 = 1;
}

impl ProgramMap {
    pub fn module_at(&self, piece: &str, line: u32) -> Option<&MappedModule> {
        self.modules.iter().find(|module| {
            module.piece == piece
                && line.checked_sub(module.first_line).is_some_and(|n| n < module.line_count)
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MappedModule {
    pub name: String,
    pub piece: String,
    /// The line of the piece, from 1, on which the module's code starts.
    pub first_line: u32,
    pub line_count: u32,
    /// The `mappings` of a source map with one source and no names. Generated columns count
    /// UTF-8 bytes, as Hermes does; original columns count UTF-16 units, as editors do.
    pub mappings: String,
    /// The original text of a first-party module, for code frames.
    pub source: Option<String>,
}
