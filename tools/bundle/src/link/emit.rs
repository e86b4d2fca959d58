//! Writes the JavaScript of a module table. `framework-js/src/program.ts` has its shape.

use std::fmt::Write;

use argus_core::{names, program::TEXT_PIECE_PREFIX, roles::SCOPE_PARAMETER};
use serde_json::{Value, json};

use super::piece::Reference;
use crate::{
    graph::Node,
    javascript::quote,
    links::{Link, Need},
    load::Code,
};

const PARAMETERS: &str = "module,exports,require,__filename,__dirname,jest";

/// These lines enclose a module's code, which has no comments of its own.
pub(crate) const CODE_START: &str = "//<";
pub(crate) const CODE_END: &str = "}];//>";

/// No function of the table has a named parameter, because modules could see it.
pub(super) const TABLE_START: &str = "function(){switch(arguments[0]){\n";
pub(super) const TABLE_END: &str = "}}";

/// What stands in a link in place of its manual mock's slot.
const NO_MOCK: i32 = -1;
const NAME_ONLY: i32 = -2;

/// Where a module's code stands in the VM's stack traces.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Place {
    /// `None` in the piece being written.
    pub(super) own_piece: Option<String>,
    pub(super) first_line: u32,
    pub(super) line_count: u32,
}

impl Place {
    pub(crate) fn holds(&self, line: u32) -> bool {
        (self.first_line..self.first_line + self.line_count).contains(&line)
    }
}

#[derive(Default)]
pub(super) struct Emitter {
    pub(super) text: String,
    lines: u32,
}

fn count_line_ends(text: &str) -> u32 {
    text.matches('\n').count().try_into().unwrap_or(u32::MAX)
}

/// `Links` in `framework-js/src/program.ts`.
pub(super) fn link_table(links: &[Link], mut slot_of: impl FnMut(&str) -> usize) -> Value {
    let mut table = Vec::with_capacity(links.len() * 3);
    for link in links {
        table.push(link.specifier.as_str().into());
        table.push(match &link.target {
            Ok(target) => slot_of(target).into(),
            Err(message) => message.as_str().into(),
        });
        table.push(match &link.mock {
            Some(mock) => slot_of(mock).into(),
            None if link.need == Need::Name => NAME_ONLY.into(),
            None => NO_MOCK.into(),
        });
    }
    Value::Array(table)
}

/// The registry asks for a module's role only if its factory takes the last parameter.
fn parameters_of(code: &str) -> String {
    if code.contains(SCOPE_PARAMETER) {
        format!("{PARAMETERS},{SCOPE_PARAMETER}")
    } else {
        PARAMETERS.to_owned()
    }
}

/// The `Definition` of a module whose code is in a piece.
pub(super) fn referring_definition(
    node: &Node,
    reference: &Reference,
    slot_of: impl FnMut(&str) -> usize,
) -> Value {
    let links = link_table(&node.record.links, slot_of);
    json!([node.name, links, node.record.role as u8, reference.to_json()])
}

/// A module as source that the VM compiles only if it loads it, and where its code stands there.
pub(super) fn as_text(slot: usize, code: &str) -> (String, Place) {
    let piece = format!("{TEXT_PIECE_PREFIX}{slot}");
    let parameters = parameters_of(code);
    let text = format!("(function({parameters}){{\n{code}\n}})\n//# sourceURL={piece}");
    (text, Place { own_piece: Some(piece), first_line: 2, line_count: count_line_ends(code) + 1 })
}

/// The mappings that go into the program, for `error.stack`. Those of packages would double its size.
pub(super) fn embedded_mappings<'a>(node: &Node, code: &'a Code) -> Option<&'a str> {
    let mappings = code.module.mappings.as_str();
    (names::is_first_party(&node.name) && !mappings.is_empty()).then_some(mappings)
}

impl Emitter {
    pub(super) fn push(&mut self, text: &str) {
        self.lines += count_line_ends(text);
        self.text.push_str(text);
    }

    /// The line on which the code of the next definition would start.
    pub(super) fn next_code_line(&self) -> u32 {
        self.lines + 2
    }

    /// Appends code that starts a line, and ends its last line.
    pub(super) fn push_code(&mut self, code: &str) -> Place {
        let before = self.lines;
        self.push(code);
        self.push("\n");
        Place { own_piece: None, first_line: before + 1, line_count: self.lines - before }
    }

    fn open_case(&mut self, label: usize, node: &Node, code: &Code) {
        _ = write!(self.text, "case {label}:");
        if let Some(mappings) = embedded_mappings(node, code) {
            _ = write!(self.text, "if(arguments[1])return{};", quote(mappings));
        }
    }

    /// Writes the last item of a case's list, and ends the case.
    fn push_factory(&mut self, code: &str) -> Place {
        self.push(&format!("function({}){{{CODE_START}\n", parameters_of(code)));
        let place = self.push_code(code);
        self.push(&format!("{CODE_END}\n"));
        place
    }

    /// Defines a module's code alone, in a piece.
    pub(super) fn define_factory(&mut self, position: usize, node: &Node, code: &Code) -> Place {
        self.open_case(position, node, code);
        self.push("return[");
        self.push_factory(&code.module.code)
    }

    fn open(&mut self, slot: usize, node: &Node, code: &Code, slot_of: impl FnMut(&str) -> usize) {
        self.open_case(slot, node, code);
        let links = link_table(&node.record.links, slot_of);
        _ = write!(self.text, "return[{},{links},{},", quote(&node.name), node.record.role as u8);
    }

    pub(super) fn define_code(
        &mut self,
        slot: usize,
        node: &Node,
        code: &Code,
        slot_of: impl FnMut(&str) -> usize,
    ) -> Place {
        self.open(slot, node, code, slot_of);
        self.push_factory(&code.module.code)
    }

    /// The VM compiles the module only if it is required.
    pub(super) fn define_text(
        &mut self,
        slot: usize,
        node: &Node,
        code: &Code,
        slot_of: impl FnMut(&str) -> usize,
    ) -> Place {
        self.open(slot, node, code, slot_of);
        let (text, place) = as_text(slot, &code.module.code);
        self.push(&format!("{}];\n", quote(&text)));
        place
    }

    /// Defines a module that is known by its name alone.
    pub(super) fn define_name(&mut self, slot: usize, name: &str) {
        self.push(&format!("case {slot}:return[{},[],0,null];\n", quote(name)));
    }
}
