//! Prints a program, and notes where its tokens came from.

use std::io::Result;

use swc_core::{
    common::{BytePos, SourceMap, Span, sync::Lrc},
    ecma::{
        ast::Program,
        codegen::{Config, Emitter, text_writer::WriteJs},
    },
};

use crate::source::Source;

/// A token of the generated code. All three count from 0, and `column` counts bytes.
pub(crate) struct Token {
    pub line: usize,
    pub column: usize,
    pub source_offset: usize,
}

pub(crate) fn emit(program: &Program, source: &Source) -> (String, Vec<Token>) {
    let mut writer = Writer {
        source,
        code: String::with_capacity(source.text.len()),
        tokens: Vec::new(),
        line: 0,
        line_start: 0,
        pending: None,
    };
    let cm = Lrc::new(SourceMap::default());
    let mut emitter = Emitter { cfg: Config::default(), cm, comments: None, wr: &mut writer };
    emitter.emit_program(program).expect("writing to a string cannot fail");
    writer.code.truncate(writer.code.trim_end().len());
    (writer.code, writer.tokens)
}

/// Hermes places a call at its `(`, and Node at the function's name, or at `new`. Leaving that
/// punctuation unmapped makes a lookup land where Node's users expect it.
struct Writer<'a> {
    source: &'a Source<'a>,
    code: String,
    tokens: Vec<Token>,
    line: usize,
    line_start: usize,
    /// The origin of the next token.
    pending: Option<usize>,
}

impl Writer<'_> {
    #[expect(clippy::unnecessary_wraps, reason = "it ends the methods of `WriteJs`")]
    fn plain(&mut self, text: &str) -> Result<()> {
        self.code.push_str(text);
        Ok(())
    }

    fn token(&mut self, span: Option<Span>, text: &str) -> Result<()> {
        let own = span.and_then(|span| self.source.offset(span.lo));
        if let Some(source_offset) = own.or(self.pending.take())
            && !self.code.ends_with("new ")
        {
            let column = self.code.len() - self.line_start;
            self.tokens.push(Token { line: self.line, column, source_offset });
        }
        self.plain(text)
    }

    /// A template keeps its line breaks.
    fn text(&mut self, span: Option<Span>, text: &str) -> Result<()> {
        self.token(span, text)?;
        if let Some(last) = text.rfind('\n') {
            self.line += text.matches('\n').count();
            self.line_start = self.code.len() - text.len() + last + 1;
        }
        Ok(())
    }
}

impl WriteJs for Writer<'_> {
    fn increase_indent(&mut self) -> Result<()> {
        Ok(())
    }

    fn decrease_indent(&mut self) -> Result<()> {
        Ok(())
    }

    fn write_semi(&mut self, _: Option<Span>) -> Result<()> {
        self.plain(";")
    }

    fn write_space(&mut self) -> Result<()> {
        self.plain(" ")
    }

    fn write_keyword(&mut self, span: Option<Span>, text: &'static str) -> Result<()> {
        self.token(span, text)
    }

    fn write_operator(&mut self, _: Option<Span>, text: &str) -> Result<()> {
        self.plain(text)
    }

    fn write_param(&mut self, text: &str) -> Result<()> {
        self.token(None, text)
    }

    fn write_property(&mut self, text: &str) -> Result<()> {
        self.token(None, text)
    }

    fn write_line(&mut self) -> Result<()> {
        if self.code.len() > self.line_start {
            self.code.push('\n');
            self.line += 1;
            self.line_start = self.code.len();
        }
        Ok(())
    }

    fn write_lit(&mut self, span: Span, text: &str) -> Result<()> {
        self.text(Some(span), text)
    }

    fn write_comment(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn write_str_lit(&mut self, span: Span, text: &str) -> Result<()> {
        self.text(Some(span), text)
    }

    fn write_str(&mut self, text: &str) -> Result<()> {
        self.text(None, text)
    }

    fn write_symbol(&mut self, span: Span, text: &str) -> Result<()> {
        self.token(Some(span), text)
    }

    fn write_punct(&mut self, _: Option<Span>, text: &'static str, _: bool) -> Result<()> {
        let calls_a_result = |offset: usize| self.source.text.as_bytes()[..offset].ends_with(b")");
        let starts_something = match text {
            "[" | "{" | "`" => true,
            "(" => self.code.ends_with(')') && self.pending.is_some_and(calls_a_result),
            _ => self.code.len() == self.line_start,
        };
        if starts_something { self.token(None, text) } else { self.plain(text) }
    }

    fn care_about_srcmap(&self) -> bool {
        true
    }

    fn add_srcmap(&mut self, position: BytePos) -> Result<()> {
        self.pending = self.source.offset(position).or(self.pending);
        Ok(())
    }

    fn commit_pending_semi(&mut self) -> Result<()> {
        Ok(())
    }
}
