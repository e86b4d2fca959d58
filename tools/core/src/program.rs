//! What a VM runs: a prelude that a suite shares, and modules in pieces.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    config::RuntimeConfig, coverage::CoverageMap, engine::VmInfo, format::Format, nonce::Nonce,
    options::RunOptions, question::Answer,
};

/// What the VM's stack traces call the prelude.
pub const PRELUDE_PIECE: &str = "argus-prelude.js";
/// These start the name of a piece of bytecode, and of one that the VM compiles. A digest follows.
pub const COMPILED_PIECE_PREFIX: &str = "argus-piece-";
pub const TEXT_PIECE_PREFIX: &str = "argus-module-";

/// Whether the VM's name for some code is that of a piece of the program.
pub fn is_piece(name: &str) -> bool {
    name == PRELUDE_PIECE
        || name.starts_with(TEXT_PIECE_PREFIX)
        || name.starts_with(COMPILED_PIECE_PREFIX)
}

/// Whether a module gets Node, as far as its own name and code say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// A package or a helper. It is the app's if the app imports it, and tooling otherwise.
    ByImporter,
    App,
    /// Tooling, unless an entry reaches it.
    Mock,
    Tooling,
}

/// What a piece says of each module, beside its code.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModuleHead<'a> {
    pub name: &'a str,
    pub role: Role,
    /// The line of the piece on which its code starts.
    pub first_line: u32,
    pub links: Vec<ModuleLink<'a>>,
    /// This spares other modules from depending on their role.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uses_node_globals: bool,
    /// Whether its package has code for iOS or Android.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_native_code: bool,
}

/// What one specifier means to one module.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct ModuleLink<'a> {
    pub specifier: &'a str,
    /// What an alias of Babel's makes of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub aliased: Option<&'a str>,
    pub target: LinkTarget<'a>,
    /// What Jest finds, where that is not `target`. Tooling gets it, unless the app has `target`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub for_tooling: Option<LinkTarget<'a>>,
    /// For a bare specifier, the file in a root `__mocks__` folder. Otherwise the one beside the target.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub mock: Option<&'a str>,
    /// Whether the specifier is the name of one of Node's modules.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_built_in: bool,
    /// Whether it is, and Metro finds nothing in its place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_only_in_node: bool,
    /// Whether the app's bundle loads the target only when the importer first uses it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_inlined: bool,
    /// Whether the target may be tooling even though the app imports it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_tool: bool,
}

#[derive(Serialize, TS)]
#[serde(untagged)]
pub enum LinkTarget<'a> {
    Module(&'a str),
    Missing { problem: &'a str },
}

/// The answer to a question about a module: the piece's name, how to get that piece, and the
/// module's position in it.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Address(pub String, pub Carrier, pub usize);

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Carrier {
    /// The number of a file of bytecode beside the prelude. Zero is the prelude itself.
    Bytecode(usize),
    Text(String),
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

/// What all the files of a run have in common. It is the first thing that a VM reads.
#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Settings<'a> {
    #[serde(flatten)]
    pub project: &'a Project,
    pub options: &'a RunOptions,
    pub vm: &'a VmInfo,
    pub env: &'a BTreeMap<String, String>,
    /// The system and the processor that run the VM, by Rust's names.
    pub machine: [&'a str; 2],
    /// Whether the process runs the setup files for several test files, and then forks for each.
    pub is_parent: bool,
    pub is_debugged: bool,
    /// The segment from which a stock legacy VM reads the reply to each question.
    pub reply_segment: Option<u32>,
}

impl Settings<'_> {
    pub fn to_json(self) -> String {
        serde_json::to_string(&self).expect("every key is a string")
    }
}

/// Where a module stands, once the imports of the app and of a test file are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Tooling,
    /// It runs as the app, but no entry reaches it.
    Unshipped,
    /// It is part of the build of a package that tests load in place of the one that ships.
    OtherBuild,
    Shipped,
}

/// What a VM is told of the project, whichever of its files it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    /// The absolute path that module names start from.
    pub root: String,
    pub root_dir: String,
    pub display_name: Option<String>,
    pub config: RuntimeConfig,
    pub harness: Harness,
}

/// The modules that run before each test file.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Harness {
    pub setup_files: Vec<String>,
    pub setup_files_after_env: Vec<String>,
    pub snapshot_serializers: Vec<String>,
}

impl Harness {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.setup_files, &self.setup_files_after_env, &self.snapshot_serializers];
        lists.into_iter().flatten()
    }
}

/// A sealed program, with its prelude: the answers that one test file can be seen to need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestBundle {
    /// The test file's name.
    pub path: String,
    pub project: Project,
    /// The Hermes release that the declared `react-native` ships.
    pub pinned_release: Option<String>,
    /// Stands where the nonce goes in the prelude that this bundle was linked against.
    pub placeholder: Nonce,
    pub answers: Vec<Arc<Answer>>,
    /// Of the modules that the answers hold as text.
    pub sources: Sources,
    /// For each package or helper that uses Node's globals and counts as the app, a module of the
    /// app that leads to it.
    pub app_importers: BTreeMap<String, String>,
    /// Of each module that the file may load and that is not tooling.
    pub standings: BTreeMap<String, Standing>,
    /// Sources that a test action may need for its answers, with one character for each byte.
    pub reserve: BTreeMap<String, String>,
}

impl Format for TestBundle {
    const NAME: &'static str = "argus-bundle";
    const VERSION: u32 = 2;
}

/// What leads from the code of some modules back to their sources.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Sources {
    pub modules: Vec<MappedModule>,
    /// The maps of those that are instrumented.
    pub coverage_maps: BTreeMap<String, CoverageMap>,
}

impl Format for Sources {
    const NAME: &'static str = "argus-map";
    const VERSION: u32 = 2;
}

impl Sources {
    pub fn module_at(&self, piece: &str, line: u32) -> Option<&MappedModule> {
        self.modules.iter().find(|module| module.piece == piece && module.lines.holds(line))
    }

    pub fn extend(&mut self, other: Self) {
        self.modules.extend(other.modules);
        self.coverage_maps.extend(other.coverage_maps);
    }
}

/// Where a module's code is in its piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lines {
    /// From 1.
    pub first: u32,
    pub count: u32,
}

impl Lines {
    pub fn holds(self, line: u32) -> bool {
        line.checked_sub(self.first).is_some_and(|offset| offset < self.count)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MappedModule {
    pub name: String,
    pub piece: String,
    pub lines: Lines,
    /// The `mappings` of a source map with one source and no names. Generated columns count
    /// UTF-8 bytes, as Hermes does; original columns count UTF-16 units, as editors do.
    pub mappings: String,
    /// The original text of a first-party module, for code frames.
    pub source: Option<String>,
}
