//! The text of a file, and the lines and columns of swc's byte positions in it.

use argus_core::coverage::{Point, Range};
use swc_core::{
    common::{BytePos, Span, comments::SingleThreadedComments},
    ecma::ast::EsVersion,
};
use swc_ecma_parser::{Lexer, Parser, StringInput, Syntax};

use crate::TransformError;

pub(crate) struct Source<'a> {
    pub name: &'a str,
    /// Without a byte order mark, which editors do not count as a column.
    pub text: &'a str,
    line_starts: Vec<usize>,
    /// The end of each non-ASCII character, and by how much bytes outnumber UTF-16 units there.
    surplus: Vec<(usize, usize)>,
}

impl<'a> Source<'a> {
    /// Position 0 means "generated" to swc.
    pub(crate) const START: BytePos = BytePos(1);

    pub(crate) fn new(name: &'a str, text: &'a str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(offset, _)| offset + 1));
        let mut surplus = Vec::new();
        if !text.is_ascii() {
            let mut total = 0;
            for (offset, character) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
                total += character.len_utf8() - character.len_utf16();
                surplus.push((offset + character.len_utf8(), total));
            }
        }
        Self { name, text, line_starts, surplus }
    }

    /// A quick way to rule out a pass.
    pub(crate) fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.contains(word))
    }

    /// `None` for generated code.
    pub(crate) fn offset(&self, position: BytePos) -> Option<usize> {
        let offset = position.0.checked_sub(Self::START.0)? as usize;
        (offset <= self.text.len()).then_some(offset)
    }

    pub(crate) fn point_at(&self, offset: usize) -> Point {
        let line = self.line_starts.partition_point(|start| *start <= offset);
        let column = self.units_before(offset) - self.units_before(self.line_starts[line - 1]);
        Point { line: narrow(line), column: narrow(column) }
    }

    pub(crate) fn range(&self, span: Span) -> Option<Range> {
        let point = |position| Some(self.point_at(self.offset(position)?));
        Some(Range { start: point(span.lo)?, end: point(span.hi)? })
    }

    /// 0 for generated code.
    pub(crate) fn line(&self, span: Span) -> u32 {
        self.offset(span.lo).map_or(0, |offset| self.point_at(offset).line)
    }

    pub(crate) fn error_at(&self, offset: Option<usize>, message: String) -> TransformError {
        let point = offset.map(|offset| self.point_at(offset));
        TransformError { message, position: point.map(|point| (point.line, point.column + 1)) }
    }

    pub(crate) fn error(&self, span: Span, message: String) -> TransformError {
        self.error_at(self.offset(span.lo), message)
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = self.surplus.partition_point(|(end, _)| *end <= offset);
        offset - passed.checked_sub(1).map_or(0, |last| self.surplus[last].1)
    }
}

pub(crate) fn narrow(count: usize) -> u32 {
    u32::try_from(count).expect("the size limit keeps counts within 32 bits")
}

pub(crate) fn parser<'a>(
    text: &'a str,
    syntax: Syntax,
    comments: Option<&'a SingleThreadedComments>,
) -> Parser<Lexer<'a>> {
    let input = StringInput::new(text, Source::START, Source::START + BytePos(narrow(text.len())));
    Parser::new_from(Lexer::new(syntax, EsVersion::latest(), input, comments.map(|all| all as _)))
}
