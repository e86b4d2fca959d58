//! Edits the text of a JSON file, and keeps every byte that the edit does not concern.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// Each value is a slice of the object's text.
pub(crate) type Fields<'a> = BTreeMap<String, &'a RawValue>;

pub(crate) fn fields_of(object: &str) -> Option<Fields<'_>> {
    serde_json::from_str(object.trim_start_matches('\u{feff}')).ok()
}

#[derive(Clone, Copy)]
pub(crate) struct JsonText<'a>(pub(crate) &'a str);

impl<'a> JsonText<'a> {
    /// The outermost value.
    pub(crate) fn root(self) -> &'a str {
        self.0.trim_start_matches('\u{feff}').trim()
    }

    /// Adds `lines` at the end of `container`, an object or a list within this text that is nested
    /// `depth` deep. A tab at the start of a line stands for one level of the file's own indent.
    pub(crate) fn append(self, container: &str, depth: usize, lines: &[String]) -> String {
        let newline = if self.0.contains("\r\n") { "\r\n" } else { "\n" };
        let second_line = self.0.lines().nth(1).unwrap_or("  ");
        let indent = &second_line[..second_line.len() - second_line.trim_start().len()];
        let margin = format!("{newline}{}", indent.repeat(depth));

        let start = container.as_ptr().addr() - self.0.as_ptr().addr();
        let closing = start + container.len() - 1;
        let mut edited = self.0[..closing].trim_end().to_owned();
        if edited.len() > start + 1 {
            edited.push(',');
        }
        for line in lines {
            edited.extend([&margin, indent, &line.replace('\t', indent)]);
        }
        edited + &margin + &self.0[closing..]
    }
}
