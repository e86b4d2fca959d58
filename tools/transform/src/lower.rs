//! Rewrites the syntax that an engine refuses or gets wrong.

use argus_core::engine::EngineKind;
use swc_core::{
    common::{DUMMY_SP, util::take::Take},
    ecma::{
        ast::{
            ArrowExpr, ArrowFunctionBody, CatchClause, ClassExpr, Decl, Expr, Function, Ident, Lit,
            Module, ModuleDecl, ModuleItem, Program, ReturnStmt, Stmt, ThrowStmt, VarDeclKind,
        },
        transforms::{
            base::helpers::inject_helpers,
            compat::{es2015, es2017, es2022},
            proposal::explicit_resource_management::explicit_resource_management,
        },
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};
use swc_ecma_transformer::{RegExpOptions, regexp_pass};

use crate::{
    Options, RequestKind,
    build::{Scopes, declare, string},
    names::NameClasses,
    object_super::ObjectSuper,
    requests::Requests,
    survey::{Feature, Survey, is_modern},
};

pub(crate) fn lower(program: &mut Program, survey: &Survey, scopes: Scopes, options: &Options) {
    let is_legacy = options.engine == EngineKind::Legacy;
    let assigns_fields = options.syntax.assign_class_fields;
    if survey.has(Feature::Using) {
        program.mutate(explicit_resource_management());
    }
    if survey.has(Feature::ModernRegex) {
        let mut lowered = RegExpOptions::default();
        lowered.named_capturing_groups_regex = is_legacy;
        lowered.unicode_property_regex = is_legacy;
        lowered.duplicate_named_capturing_groups_regex = true;
        lowered.unicode_sets_regex = true;
        lowered.regexp_modifiers = true;
        program.mutate(regexp_pass(lowered));
    }
    if survey.has(Feature::ObjectSuper) {
        program.visit_mut_with(&mut ObjectSuper::new(scopes));
    }
    if survey.has(Feature::ClassState)
        || survey.has(Feature::ClassField) && (is_legacy || assigns_fields)
    {
        let fields = es2022::class_properties::Config {
            private_as_properties: assigns_fields,
            set_public_fields: assigns_fields,
            ..Default::default()
        };
        program.visit_mut_with(&mut NameClasses);
        program.mutate(es2022::static_blocks());
        program.mutate(es2022::private_in_object());
        program.mutate(es2022::class_properties(fields, scopes.unresolved));
    }
    if survey.has(Feature::Async) {
        let config = es2017::async_to_generator::Config::default();
        program.mutate(es2017::async_to_generator(config, scopes.unresolved));
    }
    // Hermes 0.12 ignores a function's `Symbol.hasInstance`. Legacy has honoured it since 2024.
    if is_legacy {
        program.mutate(es2015::instance_of());
    }
    if is_legacy && survey.has(Feature::Class) {
        program.mutate(es2015::classes(es2015::classes::Config::default()));
    }

    let has_blocks = survey.has(Feature::BlockScope) || survey.has(Feature::Async);
    if has_blocks || survey.has(Feature::With) || survey.has(Feature::ModernRegex) {
        program.visit_mut_with(&mut Leftovers { scopes, loops: 0 });
    }
    if has_blocks {
        program.mutate(es2015::block_scoped_functions());
        program.mutate(es2015::block_scoping(scopes.unresolved));
    }
}

/// The statements that load the helpers that any pass has used.
pub(crate) fn require_helpers(requests: &mut Requests, scopes: Scopes) -> Vec<Stmt> {
    // swc tells which helpers are in use only by importing them.
    let mut imports = Module::dummy();
    inject_helpers(scopes.unresolved).visit_mut_module(&mut imports);
    let require = |item: ModuleItem| {
        let ModuleItem::ModuleDecl(ModuleDecl::Import(import)) = item else { return None };
        let specifier = import.src.value.as_str()?;
        requests.add(specifier, RequestKind::Load, false);
        let value = scopes.expr("require($0)._", &[string(specifier)]);
        Some(declare(VarDeclKind::Var, import.specifiers[0].local().clone(), value))
    };
    imports.body.into_iter().filter_map(require).collect()
}

/// What swc's passes leave alone. Syntax that no Hermes has fails when it is reached, so that it
/// cannot stop a whole prelude from compiling.
struct Leftovers {
    scopes: Scopes,
    loops: usize,
}

fn calls_async_helper(expr: &Expr) -> bool {
    match expr {
        Expr::Call(call) => call.callee.as_expr().is_some_and(|callee| calls_async_helper(callee)),
        Expr::Member(member) => calls_async_helper(&member.obj),
        Expr::Ident(name) => name.sym == "_async_to_generator" && name.span.is_dummy(),
        _ => false,
    }
}

impl VisitMut for Leftovers {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Lit(Lit::Regex(regex)) if is_modern(regex) => {
                let span = regex.span;
                let parts = [string(&regex.exp), string(&regex.flags)];
                *expr = self.scopes.expr("new RegExp($0, $1)", &parts);
                expr.set_span(span);
            }
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        let is_loop = usize::from(matches!(
            stmt,
            Stmt::For(_) | Stmt::ForIn(_) | Stmt::ForOf(_) | Stmt::While(_) | Stmt::DoWhile(_)
        ));
        self.loops += is_loop;
        stmt.visit_mut_children_with(self);
        self.loops -= is_loop;
        match stmt {
            Stmt::With(with) => {
                let error = "new SyntaxError('Hermes does not support the `with` statement.')";
                let arg = self.scopes.expr(error, &[]).into();
                *stmt = ThrowStmt { span: with.span, arg }.into();
            }
            // As a variable, a class gets a binding for each iteration of a loop, and may share
            // its name with a parameter of the module's wrapper.
            Stmt::Decl(Decl::Class(decl)) => {
                let class = ClassExpr { ident: Some(decl.ident.clone()), class: decl.class.take() };
                *stmt = declare(VarDeclKind::Let, decl.ident.clone(), class.into());
            }
            _ => {}
        }
    }

    /// swc forgets to return the promise of an async arrow that uses `super`.
    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        arrow.visit_mut_children_with(self);
        if let ArrowFunctionBody::FunctionBody(body) = &mut *arrow.body
            && let Some(last) = body.stmts.last_mut()
            && let Stmt::Expr(start) = last
            && calls_async_helper(&start.expr)
        {
            *last = ReturnStmt { span: DUMMY_SP, arg: Some(start.expr.take()) }.into();
        }
    }

    /// A lowered class puts `"use strict"` in its constructor, where such parameters forbid it.
    fn visit_mut_function(&mut self, function: &mut Function) {
        function.visit_mut_children_with(self);
        if let Some(body) = &mut function.body
            && !function.params.iter().all(|parameter| parameter.pat.is_ident())
            && body.stmts.first().is_some_and(Stmt::is_use_strict)
        {
            body.stmts.remove(0);
        }
    }

    /// Hermes gives all iterations of a loop the same binding for the error, and legacy Hermes
    /// takes no pattern there.
    fn visit_mut_catch_clause(&mut self, clause: &mut CatchClause) {
        clause.visit_mut_children_with(self);
        if let Some(parameter) = &mut clause.param
            && (self.loops > 0 || !parameter.is_ident())
        {
            let error = Ident::new_private("_error".into(), DUMMY_SP);
            let pattern = std::mem::replace(parameter, error.clone().into());
            clause.body.stmts.insert(0, declare(VarDeclKind::Let, pattern, error.into()));
        }
    }
}
