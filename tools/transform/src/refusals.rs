//! Refuses the syntax that swc could compile, but that the project's own build does not.

use argus_core::{
    roles::SCOPE_PARAMETER,
    syntax::{Construct, SyntaxConfig},
};
use swc_core::{
    common::Span,
    ecma::{
        ast::{
            ArrowExpr, AwaitExpr, ClassProp, Constructor, Decorator, ExportSpecifier, ForOfStmt,
            Function, IfStmt, MetaPropExpr, MetaPropKind, NamedExport, Regex, ReturnStmt,
            StaticBlock, Stmt, ThrowStmt, TsModuleDecl, UsingDecl,
        },
        visit::{Visit, VisitWith, noop_visit_type},
    },
};

use crate::{
    TransformError,
    build::{Scopes, string},
    parse::{Language, Parsed},
    regex,
    source::Source,
};

/// Fails if the file cannot be built. If only an app cannot hold it, gives the statement that
/// throws when it is loaded as part of one: Jest runs any regular expression that Node has.
pub(crate) fn check_refusals(
    parsed: &Parsed,
    syntax: &SyntaxConfig,
    source: &Source,
    scopes: Scopes,
) -> Result<Option<Stmt>, TransformError> {
    if syntax.refused.is_empty() {
        return Ok(None);
    }
    let mut finder = Finder { syntax, language: parsed.language, functions: 0, found: Vec::new() };
    parsed.program.visit_with(&mut finder);
    if let Some(&(span, construct)) = finder.found.iter().find(|(_, it)| !it.is_regex()) {
        return Err(source.error(span, explain(construct)));
    }
    Ok(finder.found.first().map(|&(span, construct)| {
        let message = format!("{}: {}", source.name, explain(construct));
        let mut error = scopes.expr("new SyntaxError($0)", &[string(&message)]);
        error.set_span(span);
        let test = scopes.expr("!$0", &[scopes.global(SCOPE_PARAMETER).into()]).into();
        let throw = Stmt::from(ThrowStmt { span, arg: error.into() });
        IfStmt { span, test, cons: throw.into(), alt: None }.into()
    }))
}

fn explain(construct: Construct) -> String {
    let add = |plugin| format!("Add `@babel/plugin-{plugin}` to it.");
    let (what, fix) = match construct {
        Construct::DeclareField => ("`declare` fields", "Remove the word `declare`.".into()),
        Construct::Decorator => ("decorators", add("proposal-decorators")),
        Construct::ExportDefaultFrom => ("`export name from`", add("proposal-export-default-from")),
        Construct::ExportNamespace => ("`export * as`", add("transform-export-namespace-from")),
        Construct::ImportMeta => ("`import.meta`", "Add a plugin that replaces it.".into()),
        Construct::RegexDuplicateNames => {
            ("two groups of one name", add("transform-duplicate-named-capturing-groups-regex"))
        }
        Construct::RegexModifiers => ("groups such as `(?i:)`", add("transform-regexp-modifiers")),
        Construct::RegexSets => ("the `v` flag", add("transform-unicode-sets-regex")),
        Construct::StaticBlock => ("static blocks", add("transform-class-static-block")),
        Construct::TopLevelAwait => ("top-level `await`", "Move it into a function.".into()),
        Construct::TopLevelReturn => ("top-level `return`", "Move it into a function.".into()),
        Construct::Using => ("`using`", add("transform-explicit-resource-management")),
        Construct::MismatchedExtension | Construct::SloppyCode => {
            unreachable!("the parser refuses these")
        }
    };
    format!("The project's Babel config does not compile {what} for Hermes. {fix}")
}

struct Finder<'a> {
    syntax: &'a SyntaxConfig,
    language: Language,
    /// How many functions are around the node.
    functions: usize,
    found: Vec<(Span, Construct)>,
}

impl Finder<'_> {
    fn note(&mut self, span: Span, construct: Construct) {
        if self.syntax.refuses(construct) {
            self.found.push((span, construct));
        }
    }

    fn note_at_top_level(&mut self, span: Span, construct: Construct) {
        if self.functions == 0 {
            self.note(span, construct);
        }
    }

    fn in_function(&mut self, node: &impl VisitWith<Self>) {
        self.functions += 1;
        node.visit_children_with(self);
        self.functions -= 1;
    }
}

impl Visit for Finder<'_> {
    noop_visit_type!();

    fn visit_function(&mut self, function: &Function) {
        self.in_function(function);
    }

    fn visit_arrow_expr(&mut self, arrow: &ArrowExpr) {
        self.in_function(arrow);
    }

    fn visit_constructor(&mut self, constructor: &Constructor) {
        self.in_function(constructor);
    }

    fn visit_ts_module_decl(&mut self, namespace: &TsModuleDecl) {
        if !namespace.declare {
            namespace.visit_children_with(self);
        }
    }

    fn visit_class_prop(&mut self, field: &ClassProp) {
        if field.declare && self.language.is_typescript() {
            self.note(field.span, Construct::DeclareField);
        }
        field.visit_children_with(self);
    }

    fn visit_decorator(&mut self, decorator: &Decorator) {
        self.note(decorator.span, Construct::Decorator);
        decorator.visit_children_with(self);
    }

    fn visit_static_block(&mut self, block: &StaticBlock) {
        self.note(block.span, Construct::StaticBlock);
        block.visit_children_with(self);
    }

    fn visit_named_export(&mut self, export: &NamedExport) {
        for specifier in export.specifiers.iter().filter(|_| !export.type_only) {
            match specifier {
                ExportSpecifier::Namespace(_) => self.note(export.span, Construct::ExportNamespace),
                ExportSpecifier::Default(_) => self.note(export.span, Construct::ExportDefaultFrom),
                ExportSpecifier::Named(_) => {}
            }
        }
    }

    fn visit_meta_prop_expr(&mut self, meta: &MetaPropExpr) {
        if meta.kind == MetaPropKind::ImportMeta {
            self.note(meta.span, Construct::ImportMeta);
        }
    }

    fn visit_regex(&mut self, literal: &Regex) {
        for construct in regex::constructs(literal) {
            self.note(literal.span, construct);
        }
    }

    fn visit_using_decl(&mut self, decl: &UsingDecl) {
        self.note(decl.span, Construct::Using);
        decl.visit_children_with(self);
    }

    fn visit_await_expr(&mut self, expr: &AwaitExpr) {
        self.note_at_top_level(expr.span, Construct::TopLevelAwait);
        expr.visit_children_with(self);
    }

    fn visit_for_of_stmt(&mut self, stmt: &ForOfStmt) {
        if stmt.is_await {
            self.note_at_top_level(stmt.span, Construct::TopLevelAwait);
        }
        stmt.visit_children_with(self);
    }

    fn visit_return_stmt(&mut self, stmt: &ReturnStmt) {
        self.note_at_top_level(stmt.span, Construct::TopLevelReturn);
        stmt.visit_children_with(self);
    }
}
