//! What swc's lowering passes leave alone or get wrong. Syntax that no Hermes has fails when it is
//! reached, so that it cannot stop a whole prelude from compiling.

use swc_core::{
    common::{DUMMY_SP, Spanned, util::take::Take},
    ecma::{
        ast::{
            ArrowExpr, ArrowFunctionBody, CatchClause, ClassExpr, Decl, Expr, Function, Ident, Lit,
            MemberExpr, ReturnStmt, Stmt, ThrowStmt, VarDeclKind,
        },
        utils::ExprFactory,
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use crate::{
    build::{Scopes, declare, string},
    regex::is_modern,
    survey::is_loop,
};

/// Where private members become properties, swc passes over the first in `this.#a.#b`, unless it is in parentheses.
pub(crate) struct PrivateChains;

impl VisitMut for PrivateChains {
    noop_visit_mut_type!();

    fn visit_mut_member_expr(&mut self, member: &mut MemberExpr) {
        member.visit_mut_children_with(self);
        if member.prop.is_private_name() && !member.obj.is_this() {
            *member.obj = member.obj.take().wrap_with_paren();
        }
    }
}

pub(crate) struct Leftovers {
    scopes: Scopes,
    sloppy_classes: bool,
    loops: usize,
}

impl Leftovers {
    pub(crate) fn new(scopes: Scopes, sloppy_classes: bool) -> Self {
        Self { scopes, sloppy_classes, loops: 0 }
    }
}

/// Removes the `"use strict"` that swc gave to a lowered class, and tells whether there was one.
fn take_added_directive(function: &mut Function) -> bool {
    let Some(body) = &mut function.body else { return false };
    let is_added = body.stmts.first().is_some_and(|it| it.is_use_strict() && it.span().is_dummy());
    if is_added {
        body.stmts.remove(0);
    }
    is_added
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
            Expr::Fn(it) => {
                let has_plain_parameters = it.function.params.iter().all(|it| it.pat.is_ident());
                let may_stay = has_plain_parameters && !self.sloppy_classes;
                let was_strict = !may_stay && take_added_directive(&mut it.function);
                it.visit_mut_children_with(self);
                // Only a function with plain parameters may hold the directive.
                if was_strict && !self.sloppy_classes {
                    let template = "(function () { 'use strict'; return $0; })()";
                    *expr = self.scopes.expr(template, &[expr.take()]);
                }
            }
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        let is_loop = usize::from(is_loop(stmt));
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
