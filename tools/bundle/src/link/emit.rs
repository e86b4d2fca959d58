//! Writes the JavaScript of a module table. `framework-js/src/program.ts` has its shape.

use std::fmt::Write;

use argus_core::program::TEXT_PIECE_PREFIX;

use crate::{
    javascript::{quote, throw},
    links::Link,
};

const PARAMETERS: &str = "module,exports,require,__filename,__dirname,jest";

/// These lines enclose a module's code, which has no comments of its own.
pub(crate) const CODE_START: &str = "//<";
pub(crate) const CODE_END: &str = "}];//>";

/// No function of the table has a named parameter, because modules could see it.
pub(super) const TABLE_START: &str = "function(){switch(arguments[0]){\n";
pub(super) const TABLE_END: &str = "}}";

/// Where a module's code stands in the VM's stack traces.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct Place {
    /// `None` in the piece being written.
    pub(super) own_piece: Option<String>,
    pub(super) first_line: u32,
    pub(super) line_count: u32,
}

#[derive(Default)]
pub(super) struct Emitter {
    pub(super) text: String,
    lines: u32,
}

fn count_line_ends(text: &str) -> u32 {
    text.matches('\n').count().try_into().unwrap_or(u32::MAX)
}

impl Emitter {
    pub(super) fn push(&mut self, text: &str) {
        self.lines += count_line_ends(text);
        self.text.push_str(text);
    }

    /// Appends code that starts a line, and ends its last line.
    pub(super) fn push_code(&mut self, code: &str) -> Place {
        let before = self.lines;
        self.push(code);
        self.push("\n");
        Place { own_piece: None, first_line: before + 1, line_count: self.lines - before }
    }

    /// Opens the definition of a slot. One of the three methods below closes it.
    pub(super) fn open<'a>(
        &mut self,
        slot: usize,
        name: &str,
        links: impl Iterator<Item = &'a Link>,
        mut slot_of: impl FnMut(&'a str) -> usize,
    ) {
        let text = &mut self.text;
        _ = write!(text, "case {slot}:return[{},[", quote(name));
        for link in links {
            _ = match &link.target {
                Ok(target) => write!(text, "{},{},", quote(&link.specifier), slot_of(target)),
                Err(message) => write!(text, "{},{},", quote(&link.specifier), quote(message)),
            };
            _ = match &link.mock {
                Some(mock) => write!(text, "{},", slot_of(mock)),
                None => write!(text, "-1,"),
            };
        }
        text.push_str("],");
    }

    pub(super) fn close_with_code(&mut self, code: &str) -> Place {
        self.push(&format!("function({PARAMETERS}){{{CODE_START}\n"));
        let place = self.push_code(code);
        self.push(&format!("{CODE_END}\n"));
        place
    }

    /// The VM compiles the module only if it is required.
    pub(super) fn close_with_text(&mut self, slot: usize, code: &str) -> Place {
        let piece = format!("{TEXT_PIECE_PREFIX}{slot}");
        let text = format!("(function({PARAMETERS}){{\n{code}\n}})\n//# sourceURL={piece}");
        self.push(&format!("{}];\n", quote(&text)));
        Place { own_piece: Some(piece), first_line: 2, line_count: count_line_ends(code) + 1 }
    }

    /// Defines a module that is known by its name alone.
    pub(super) fn define_name(&mut self, slot: usize, name: &str) {
        let message = format!("{name} was not bundled: it is only mocked, never imported.");
        self.open(slot, name, std::iter::empty(), |_| 0);
        self.push(&format!("function(){{{}}}];\n", throw("Error", &message)));
    }
}
