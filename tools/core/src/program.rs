//! What the bundler hands to the engine: a prelude that a suite shares, and a bundle per test file.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use crate::{
    config::RuntimeConfig,
    coverage::CoverageMap,
    engine::{EngineKind, VmInfo},
    format::Format,
    nonce::Nonce,
    request::Answers,
};

/// The file names that the prelude and the epilogue have in the VM's stack traces. A module that the prelude
/// keeps as text is a piece of its own, named [`TEXT_PIECE_PREFIX`] and its slot.
pub const PRELUDE_PIECE: &str = "argus-prelude.js";
pub const EPILOGUE_PIECE: &str = "argus-epilogue.js";
pub const TEXT_PIECE_PREFIX: &str = "argus-module-";
/// Starts the name of a piece that is compiled apart from the prelude. A digest follows.
pub const COMPILED_PIECE_PREFIX: &str = "argus-piece-";

/// Whether the VM's name for some code is that of a piece of the program.
pub fn is_piece(name: &str) -> bool {
    [PRELUDE_PIECE, EPILOGUE_PIECE].contains(&name)
        || name.starts_with(TEXT_PIECE_PREFIX)
        || name.starts_with(COMPILED_PIECE_PREFIX)
}

/// Where the bytecode of the modules is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Layout {
    /// In the prelude.
    Whole,
    /// In pieces, which Argus's host loads.
    HostPieces,
    /// In pieces, which the shell of a legacy Hermes loads as segments of a CommonJS bundle.
    Segments,
}

impl Layout {
    /// The compiler of V1 crashes on a CommonJS bundle.
    pub fn for_shell(vm: &VmInfo) -> Self {
        match vm.engine {
            EngineKind::Legacy => Self::Segments,
            EngineKind::V1 => Self::Whole,
        }
    }
}

/// A compiled prelude.
#[derive(Clone, Copy)]
pub struct Prelude<'a> {
    pub bytecode: &'a [u8],
    /// Stands in the bytecode where the nonce goes.
    pub placeholder: Nonce,
    /// The path that the VM must know the prelude by, if it has pieces. Piece 7 is at that path
    /// with `.7` added.
    pub path: Option<&'a Path>,
}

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
