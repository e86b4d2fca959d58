//! What goes into a transform and what comes out.

use argus_core::{
    config::CoverageProvider, coverage::CoverageMap, engine::EngineKind, outline::Outline,
    syntax::SyntaxConfig,
};
use serde::{Deserialize, Serialize};

pub struct Options<'a> {
    pub engine: EngineKind,
    pub syntax: &'a SyntaxConfig,
    /// Count statements, functions and branches.
    pub coverage: bool,
    pub comments: CoverageComments<'a>,
    /// Have each function set a mark when it starts.
    pub marks_functions: bool,
    /// For a preprocessed source, the source map back to the original, as JSON.
    pub input_map: Option<&'a str>,
}

/// Which comments leave code out of coverage.
#[derive(Clone, Copy, Default)]
pub struct CoverageComments<'a> {
    pub provider: CoverageProvider,
    /// The file before any preprocessor had it. V8's comments count its lines.
    pub original: &'a str,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// The body of `function (module, exports, require, jest, __nodeGlobals)`,
    /// without comments.
    pub code: String,
    /// See [`argus_core::program::MappedModule::mappings`].
    pub mappings: String,
    /// Includes the helpers that lowering brought in.
    pub imports: Imports,
    pub coverage: Option<CoverageMap>,
    /// The marks that `code` sets. Whoever wraps it must declare them.
    pub outline: Outline,
}

/// What a module takes from outside itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imports {
    /// In source order, without repeats.
    pub requests: Vec<Request>,
    /// Whether Babel's aliases are still to be applied to them.
    pub is_aliased: bool,
    /// Whether it uses something that only tooling has, such as one of [`argus_core::roles::NODE_GLOBALS`].
    pub uses_node_globals: bool,
    /// Its calls of `require.context`, in a shipped module.
    pub contexts: Vec<Context>,
    /// What Metro or `hermesc` refuses in the text of a shipped module.
    pub refusals: Vec<TransformError>,
}

/// The arguments of `require.context`, with Metro's defaults.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Context {
    pub folder: String,
    pub is_recursive: bool,
    /// A regular expression's source.
    pub filter: String,
    pub flags: String,
}

impl Imports {
    /// The known starts of the specifiers that it computes.
    pub fn computed_prefixes(&self) -> impl Iterator<Item = &str> {
        let computed = self.requests.iter().filter(|request| request.kind == RequestKind::Prefix);
        computed.map(|request| request.specifier.as_str())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Request {
    pub specifier: String,
    pub kind: RequestKind,
    /// Whether every such request is inside a function or a branch, and so may never be made.
    pub deferred: bool,
    /// By `import` or `export`, not by `require`. A specifier may be listed once for each.
    pub is_import: bool,
    /// Whether Metro would build a shipped module though this does not resolve.
    pub is_optional: bool,
    /// Whether one such request is a whole statement at the top level, as `import 'x'` is.
    pub is_for_effect: bool,
    /// Whether every such request only sets a variable, so that Metro can move it to where that is read.
    pub is_movable: bool,
    /// Of the first such request, from 1. It is 0 for one that the source does not spell out.
    pub line: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RequestKind {
    /// An import, `require` or `jest.requireActual`, and their like.
    #[default]
    Load,
    /// `require.resolve`, `jest.unmock` or `jest.mock` with a factory, which need to know the
    /// module but never run it.
    Name,
    /// `jest.mock` without a factory, `jest.requireMock` and their like, which also need the
    /// manual mock.
    Mock,
    /// The known start of a computed specifier: `./locales/` for `` `./locales/${name}.json` ``.
    /// It may be empty.
    Prefix,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct TransformError {
    pub message: String,
    /// The line and the UTF-16 column in the source, from 1.
    pub position: Option<(u32, u32)>,
}

pub(crate) const LEFT_TO_BABEL: &str = "Only the project's Babel plugins can compile";

impl TransformError {
    /// Whether swc found no fault, and only cannot stand in for a plugin.
    pub fn is_left_to_babel(&self) -> bool {
        self.message.starts_with(LEFT_TO_BABEL)
    }
}
