//! The one format in which code reaches a VM. A piece is a list of functions, each of which makes
//! one module's definition: `Piece` in `framework-js/src/program.ts`.
//!
//! It is the same text in a file of bytecode, inside the prelude, and as source that the VM compiles.

use std::{fmt::Write, sync::Arc};

use argus_core::{
    digest::Digest,
    names,
    outline::MARK_PREFIX,
    program::{Lines, ModuleHead},
    roles::SCOPE_PARAMETER,
};
use argus_resolve::Link;

use crate::{
    definitions::{Definition, Definitions},
    javascript::quote,
};

/// These lines enclose a module's code, which has no comments of its own.
pub(crate) const CODE_START: &str = "//<";
pub(crate) const CODE_END: &str = "}//>";

/// Smaller pieces cost more compiler processes, and larger ones more unused names in each VM.
const SMALL_BYTES: usize = 64 << 10;
const LARGE_BYTES: usize = 256 << 10;

/// Source text, with a count of its lines.
#[derive(Default)]
pub(crate) struct Writer {
    pub(crate) text: String,
    lines: u32,
}

impl Writer {
    pub(crate) fn push(&mut self, text: &str) {
        self.lines += u32::try_from(text.matches('\n').count()).unwrap_or(u32::MAX);
        self.text.push_str(text);
    }

    /// Appends code that starts a line, and ends its last line.
    pub(crate) fn push_code(&mut self, code: &str) -> Lines {
        let before = self.lines;
        self.push(code);
        self.push("\n");
        Lines { first: before + 1, count: self.lines - before }
    }

    /// Appends a piece, and gives where the code of each module is.
    pub(crate) fn push_piece(
        &mut self,
        definitions: &Definitions<'_>,
        modules: &[Arc<Definition>],
    ) -> Vec<Lines> {
        self.push("[");
        let lines = modules.iter().map(|module| self.push_module(definitions, module)).collect();
        self.push("]");
        lines
    }

    fn push_module(&mut self, definitions: &Definitions<'_>, definition: &Definition) -> Lines {
        let Definition { name, linkage, .. } = definition;
        let module = &definitions.code(definition).module;
        let head = ModuleHead {
            name,
            role: linkage.role,
            first_line: self.lines + 2,
            links: linkage.links.iter().map(Link::for_vm).collect(),
            uses_node_globals: linkage.uses_node_globals,
            has_native_code: linkage.has_native_code,
        };
        let head = serde_json::to_string(&head).expect("it has string keys only");
        let parameters = format!("module,exports,require,jest,{SCOPE_PARAMETER}");
        let marks = (0..module.outline.functions.len()).map(|it| format!("{MARK_PREFIX}{it}"));
        let marks = marks.collect::<Vec<_>>().join(",");
        let declaration = if marks.is_empty() { String::new() } else { format!("var {marks};") };
        self.push(&format!(
            "function(){{{declaration}return[{head},function({parameters}){{{CODE_START}\n"
        ));
        let lines = self.push_code(&module.code);
        self.push(&format!("{CODE_END}\n"));
        // These are for `error.stack`. Those of packages would double the size of the program.
        if names::is_first_party(name) {
            _ = write!(self.text, ",function(){{return{}}}", quote(&module.mappings));
        }
        if !marks.is_empty() {
            _ = write!(self.text, ",function(){{return[{marks}]}}");
        }
        self.push("]},");
        lines
    }
}

/// A piece on its own.
pub(crate) struct PieceSource {
    /// What stack traces call it. A short name leaves room for more frames in a call site.
    pub(crate) name: String,
    pub(crate) text: String,
    pub(crate) lines: Vec<Lines>,
}

impl PieceSource {
    /// Its name is `prefix` and a digest of its modules.
    pub(crate) fn of(
        definitions: &Definitions<'_>,
        modules: &[Arc<Definition>],
        prefix: &str,
    ) -> Self {
        let mut writer = Writer::default();
        let lines = writer.push_piece(definitions, modules);
        let name = format!("{prefix}{}.js", &Digest::of(&writer.text).to_string()[..14]);
        Self { text: format!("{}\n//# sourceURL={name}\n", writer.text), name, lines }
    }
}

/// A debugger would stop at each mark, which has no place in the source.
pub(crate) fn without_marks(piece: &str) -> String {
    let lines = piece.split('\n').map(|line| if line.starts_with(MARK_PREFIX) { "" } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

/// Cuts modules into the groups that become pieces. A piece ends with a package where it can,
/// since a test mostly needs all of a package or none.
pub(crate) fn group(modules: Vec<Arc<Definition>>) -> Vec<Vec<Arc<Definition>>> {
    let mut groups: Vec<Vec<Arc<Definition>>> = Vec::new();
    let mut bytes = 0;
    for module in modules {
        let joins = |group: &&mut Vec<Arc<Definition>>| {
            let last = &group[group.len() - 1].name;
            let is_same_package = names::package_of(last) == names::package_of(&module.name);
            bytes + module.code_bytes <= if is_same_package { LARGE_BYTES } else { SMALL_BYTES }
        };
        if let Some(group) = groups.last_mut().filter(joins) {
            bytes += module.code_bytes;
            group.push(module);
        } else {
            bytes = module.code_bytes;
            groups.push(vec![module]);
        }
    }
    groups
}
