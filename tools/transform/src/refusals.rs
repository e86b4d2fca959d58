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
            StaticBlock, Stmt, ThrowStmt, TsModuleDecl, UsingDecl, WithStmt,
        },
        visit::{Visit, VisitWith, noop_visit_type},
    },
};

use crate::{
    TransformError,
    build::{Scopes, string},
    parse::Parsed,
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
    let mut found = find_constructs(&parsed.program, parsed.language.is_typescript());
    // The parser has seen to sloppy code.
    found.retain(|&(_, it)| syntax.refuses(it) && it != Construct::SloppyCode);
    if let Some(&(span, construct)) = found.iter().find(|(_, it)| !it.is_regex()) {
        return Err(source.error(span, explain(construct)));
    }
    Ok(found.first().map(|&(span, construct)| {
        let message = format!("{}: {}", source.name, explain(construct));
        let mut error = scopes.expr("new SyntaxError($0)", &[string(&message)]);
        error.set_span(span);
        let test = scopes.expr("!$0", &[scopes.global(SCOPE_PARAMETER).into()]).into();
        let throw = Stmt::from(ThrowStmt { span, arg: error.into() });
        IfStmt { span, test, cons: throw.into(), alt: None }.into()
    }))
}

/// The syntax that only some builds accept.
pub(crate) fn find_constructs(
    node: &impl VisitWith<Finder>,
    is_typescript: bool,
) -> Vec<(Span, Construct)> {
    let mut finder = Finder { is_typescript, functions: 0, found: Vec::new() };
    node.visit_with(&mut finder);
    finder.found
}

pub(crate) fn explain(construct: Construct) -> String {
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
        Construct::SloppyCode => ("`with`", "Name the object at each use.".into()),
        Construct::MismatchedExtension => unreachable!("the parser refuses it"),
    };
    format!("The project's Babel config does not compile {what} for Hermes. {fix}")
}

pub(crate) struct Finder {
    is_typescript: bool,
    /// How many functions are around the node.
    functions: usize,
    found: Vec<(Span, Construct)>,
}

impl Finder {
    fn note(&mut self, span: Span, construct: Construct) {
        self.found.push((span, construct));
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

impl Visit for Finder {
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
        if field.declare && self.is_typescript {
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

    fn visit_with_stmt(&mut self, stmt: &WithStmt) {
        self.note(stmt.span, Construct::SloppyCode);
        stmt.visit_children_with(self);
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
