//! Moves `jest.mock` and its like ahead of the imports that they are meant to affect.
//!
//! Jest's calls go to the top of their block, with the constants that their factories use.
//! Vitest's go to the top of the file.

use std::collections::HashSet;

use swc_core::{
    common::{DUMMY_SP, util::take::Take},
    ecma::{
        ast::{
            AwaitExpr, CallExpr, Decl, Expr, Id, Ident, ModuleItem, Prop, PropOrSpread, Stmt,
            UnaryOp, VarDecl, VarDeclarator,
        },
        visit::{Visit, VisitMut, VisitMutWith, VisitWith, noop_visit_mut_type, noop_visit_type},
    },
};

use crate::{
    build::{Scopes, prepend, statement},
    survey::{Feature, Survey},
    test_api::{Api, TestApi, is_hoisted_by_babel, literal, method_call},
};

/// Takes the statements that must run before the imports out of `items`.
pub(crate) fn hoist_mocks(
    items: &mut [ModuleItem],
    api: &TestApi,
    survey: &mut Survey,
    scopes: Scopes,
    moves_constants: bool,
) -> Vec<Stmt> {
    let mut pass = Hoister { api, survey, moves_constants, vitest: Vec::new(), async_mocker: None };
    for item in &mut *items {
        match item {
            ModuleItem::Stmt(stmt) if pass.is_vi_hoisted(stmt) => {
                pass.vitest.push(stmt.take());
            }
            _ => item.visit_mut_with(&mut pass),
        }
    }
    let mut hoisted = pass.take_jest(items.iter_mut().filter_map(ModuleItem::as_mut_stmt));
    hoisted.append(&mut pass.vitest);
    // Imports are synchronous, so asynchronous factories must have finished before them.
    if let Some(vi) = pass.async_mocker {
        let arg = scopes.expr("$0.settleMocks()", &[vi]).into();
        hoisted.push(statement(AwaitExpr { span: DUMMY_SP, arg }.into()));
        survey.add(Feature::Async);
        survey.add(Feature::TopLevelAwait);
    }
    hoisted
}

struct Hoister<'a> {
    api: &'a TestApi,
    survey: &'a Survey,
    moves_constants: bool,
    vitest: Vec<Stmt>,
    /// The `vi` object, once it has been given an asynchronous factory.
    async_mocker: Option<Expr>,
}

impl Hoister<'_> {
    fn take_jest<'a>(&self, stmts: impl Iterator<Item = &'a mut Stmt>) -> Vec<Stmt> {
        let mut calls = Vec::new();
        let mut declarations = Vec::new();
        for stmt in stmts {
            if stmt.as_expr().is_some_and(|stmt| self.is_jest_chain(&stmt.expr)) {
                calls.push(stmt.take());
            } else if self.moves_constants && matches!(stmt, Stmt::Decl(Decl::Var(_))) {
                declarations.push(stmt);
            }
        }
        if calls.is_empty() {
            return calls;
        }
        let mut used = Used::default();
        calls.visit_with(&mut used);
        let mut hoisted = Vec::new();
        for stmt in declarations {
            let Stmt::Decl(Decl::Var(decl)) = stmt else { continue };
            let moves = |variable: &mut VarDeclarator| self.is_used_constant(variable, &used);
            let decls: Vec<_> = decl.decls.extract_if(.., moves).collect();
            if !decls.is_empty() {
                hoisted.push(VarDecl { decls, kind: decl.kind, ..VarDecl::default() }.into());
            }
            if decl.decls.is_empty() {
                stmt.take();
            }
        }
        hoisted.append(&mut calls);
        hoisted
    }

    /// A name that starts with `mock` is the author's promise that it is set in time.
    fn is_used_constant(&self, variable: &VarDeclarator, used: &Used) -> bool {
        let Some(name) = variable.name.as_ident() else { return false };
        used.0.contains(&name.to_id())
            && !name.sym.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("mock"))
            && !self.survey.assigned.contains(&name.to_id())
            && variable.init.as_deref().is_some_and(is_pure)
    }

    fn is_jest_chain(&self, expr: &Expr) -> bool {
        let Some(call) = expr.as_call() else { return false };
        let Some((object, method)) = method_call(call) else { return false };
        let hoists = match (method, call.args.as_slice()) {
            ("mock" | "unmock" | "deepUnmock", [specifier]) => literal(&specifier.expr).is_some(),
            ("mock", [_, _] | [_, _, _]) | ("enableAutomock" | "disableAutomock", []) => true,
            _ => false,
        };
        hoists
            && !is_hoisted_by_babel(object)
            && (self.api.object(object) == Some(Api::Jest) || self.is_jest_chain(object))
    }

    fn vi_method<'a>(&self, call: &'a CallExpr) -> Option<&'a str> {
        let (object, method) = method_call(call)?;
        (self.api.object(object) == Some(Api::Vi)).then_some(method)
    }

    fn is_vi_hoisted(&self, stmt: &Stmt) -> bool {
        let is_call = |expr: &Expr| {
            let expr = expr.as_await_expr().map_or(expr, |awaited| &awaited.arg);
            expr.as_call().and_then(|call| self.vi_method(call)) == Some("hoisted")
        };
        match stmt {
            Stmt::Expr(stmt) => is_call(&stmt.expr),
            Stmt::Decl(Decl::Var(decl)) => {
                decl.decls.iter().any(|variable| variable.init.as_deref().is_some_and(is_call))
            }
            _ => false,
        }
    }
}

impl VisitMut for Hoister<'_> {
    noop_visit_mut_type!();

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.visit_mut_children_with(self);
        let hoisted = self.take_jest(stmts.iter_mut());
        prepend(stmts, hoisted);
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        stmt.visit_mut_children_with(self);
        let Some(call) = stmt.as_expr().and_then(|stmt| stmt.expr.as_call()) else { return };
        if !matches!(self.vi_method(call), Some("mock" | "unmock")) {
            return;
        }
        let is_async = call.args.get(1).is_some_and(|factory| match &*factory.expr {
            Expr::Arrow(arrow) => arrow.is_async,
            Expr::Fn(function) => function.function.is_async,
            _ => false,
        });
        if is_async {
            self.async_mocker = method_call(call).map(|(vi, _)| vi.clone());
        }
        self.vitest.push(stmt.take());
    }

    /// `vi.mock(import('./x'))` names a module for the type checker, and must not load it.
    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        if matches!(self.vi_method(call), Some("mock" | "unmock" | "doMock" | "doUnmock"))
            && let Some(specifier) = call.args.first_mut()
            && let Expr::Call(import) = &mut *specifier.expr
            && import.callee.is_import()
            && !import.args.is_empty()
        {
            *specifier = import.args.swap_remove(0);
        }
        call.visit_mut_children_with(self);
    }
}

/// Whether evaluating `expr` early has no effect.
fn is_pure(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Ident(_) | Expr::Fn(_) | Expr::Arrow(_) => true,
        Expr::Class(class) => class.class.super_class.as_deref().is_none_or(is_pure),
        Expr::Tpl(template) => template.exprs.iter().all(|part| is_pure(part)),
        Expr::Unary(unary) => unary.op != UnaryOp::Delete && is_pure(&unary.arg),
        Expr::Bin(binary) => is_pure(&binary.left) && is_pure(&binary.right),
        Expr::Array(array) => {
            array.elems.iter().flatten().all(|item| item.spread.is_none() && is_pure(&item.expr))
        }
        Expr::Object(object) => object.props.iter().all(|entry| match entry {
            PropOrSpread::Prop(entry) => match &**entry {
                Prop::KeyValue(pair) => {
                    pair.key.as_computed().is_none_or(|key| is_pure(&key.expr))
                        && is_pure(&pair.value)
                }
                _ => true,
            },
            PropOrSpread::Spread(_) => false,
        }),
        // A coverage counter, then the value.
        Expr::Seq(counted) if counted.span.is_dummy() => {
            counted.exprs.last().is_some_and(|value| is_pure(value))
        }
        _ => false,
    }
}

#[derive(Default)]
struct Used(HashSet<Id>);

impl Visit for Used {
    noop_visit_type!();

    fn visit_ident(&mut self, name: &Ident) {
        self.0.insert(name.to_id());
    }
}
