//! Chooses a grammar for a file and parses it.

use swc_core::{
    common::{BytePos, Spanned, comments::SingleThreadedComments},
    ecma::ast::{EsVersion, Program},
};
use swc_ecma_parser::{
    EsSyntax, FlowSyntax, Lexer, Parser, StringInput, Syntax, TsSyntax,
    error::{Error, SyntaxError},
};

use crate::{
    TransformError,
    nesting::check_nesting,
    source::{Source, narrow},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    JavaScript,
    Flow,
    TypeScript,
    Tsx,
}

pub(crate) struct Parsed {
    pub program: Program,
    pub language: Language,
    /// Empty unless asked for.
    pub comments: SingleThreadedComments,
}

pub(crate) fn parse(source: &Source, keep_comments: bool) -> Result<Parsed, TransformError> {
    use Language::{Flow, JavaScript, Tsx, TypeScript};
    // React Native's preset accepts Flow in any `.js` file and JSX in any file at all.
    let (likely, fallback) = match source.name.rsplit('.').next() {
        Some("ts" | "mts" | "cts") => (TypeScript, Tsx),
        Some("tsx") => (Tsx, TypeScript),
        _ if source.text.contains("@flow") => (Flow, JavaScript),
        _ => (JavaScript, Flow),
    };
    let parsed = parse_as(source, likely, keep_comments).or_else(|first| {
        parse_as(source, fallback, keep_comments).map_err(|second| {
            // The grammar that got further is the one that the author meant.
            let flow_got_further = fallback == Flow && second.span().lo > first.span().lo;
            let error = if flow_got_further { second } else { first };
            source.error(error.span(), error.kind().msg().into_owned())
        })
    })?;
    check_nesting(&parsed.program, source)?;
    Ok(parsed)
}

pub(crate) fn parser<'a>(
    text: &'a str,
    syntax: Syntax,
    comments: Option<&'a SingleThreadedComments>,
) -> Parser<Lexer<'a>> {
    let input = StringInput::new(text, Source::START, Source::START + BytePos(narrow(text.len())));
    Parser::new_from(Lexer::new(syntax, EsVersion::latest(), input, comments.map(|all| all as _)))
}

fn parse_as(source: &Source, language: Language, keep_comments: bool) -> Result<Parsed, Error> {
    let comments = SingleThreadedComments::default();
    let program = {
        let mut parser = parser(source.text, syntax(language), keep_comments.then_some(&comments));
        let program = parser.parse_program()?;
        // The module's code is the body of a function, as in Node.
        let is_fatal = |error: &Error| !matches!(error.kind(), SyntaxError::ReturnNotAllowed);
        parser.take_errors().into_iter().find(is_fatal).map_or(Ok(program), Err)?
    };
    Ok(Parsed { program, language, comments })
}

fn syntax(language: Language) -> Syntax {
    match language {
        Language::JavaScript => Syntax::Es(EsSyntax {
            jsx: true,
            decorators: true,
            decorators_before_export: true,
            export_default_from: true,
            import_attributes: true,
            allow_return_outside_function: true,
            explicit_resource_management: true,
            ..EsSyntax::default()
        }),
        Language::Flow => Syntax::Flow(FlowSyntax {
            jsx: true,
            all: true,
            require_directive: false,
            enums: true,
            decorators: true,
            components: true,
            pattern_matching: true,
        }),
        Language::TypeScript | Language::Tsx => Syntax::Typescript(TsSyntax {
            tsx: language == Language::Tsx,
            decorators: true,
            ..TsSyntax::default()
        }),
    }
}
