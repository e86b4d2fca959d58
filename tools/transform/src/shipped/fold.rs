//! Drops the branches that a constant rules out and the functions that nothing names.

use std::collections::HashMap;

use swc_core::{
    common::{DUMMY_SP, Spanned, util::take::Take},
    ecma::{
        ast::{
            BinaryOp, BlockStmt, CallExpr, Callee, Decl, Expr, Id, Ident, Stmt, VarDecl,
            VarDeclKind, VarDeclarator,
        },
        utils::extract_var_ids,
        visit::{Visit, VisitMut, VisitMutWith, VisitWith, noop_visit_mut_type},
    },
};

use super::{
    job::Job,
    values::{Value, counter_and_value, evaluate, uncounted},
};
use crate::{
    build::{sequence, statement},
    usage::Usage,
};

pub(super) fn fold(body: &mut Vec<Stmt>, job: Job) {
    loop {
        let usage = Usage::of(body, job.hides_exported_values());
        let (known, declared) = Default::default();
        let mut folder = Folder { job, usage, known, declared, has_dropped: false };
        body.visit_mut_with(&mut folder);
        if !folder.has_dropped {
            return;
        }
    }
}

struct Folder<'a> {
    job: Job<'a>,
    usage: Usage,
    /// The constants whose declarations are sure to have run, and the order of those.
    known: HashMap<Id, Value>,
    declared: Vec<Id>,
    has_dropped: bool,
}

/// Whether coverage counts something inside an expression that has a known value.
#[derive(Default)]
struct Counts(bool);

impl Visit for Counts {
    fn visit_expr(&mut self, expr: &Expr) {
        self.0 |= expr.is_update();
        expr.visit_children_with(self);
    }
}

fn counts(test: &Expr) -> bool {
    let mut counts = Counts::default();
    test.visit_with(&mut counts);
    counts.0
}

/// `value`, after the counters in `test`. A sequence stays one of counters and a value.
fn after(test: Expr, value: Expr) -> Expr {
    match counter_and_value(&test) {
        Some((counter, rest)) => sequence(counter.clone(), after(rest.clone(), value)),
        None if counts(&test) => sequence(test, value),
        None => value,
    }
}

impl Folder<'_> {
    fn evaluate(&self, expr: &Expr) -> Option<Value> {
        evaluate(expr, &self.known, self.job.scopes)
    }

    fn is_unused(&self, name: &Ident) -> bool {
        !self.usage.is_read(name) && self.usage.is_constant(name)
    }

    /// Babel has made an async function into something that Metro keeps.
    fn is_unused_function(&self, variable: &VarDeclarator) -> bool {
        let is_function = variable.init.as_deref().is_some_and(|value| match uncounted(value) {
            Expr::Arrow(arrow) => !arrow.is_async,
            Expr::Fn(it) => !it.function.is_async,
            _ => false,
        });
        is_function && variable.name.as_ident().is_some_and(|name| self.is_unused(name))
    }

    fn folded(&self, expr: &mut Expr) -> Option<Expr> {
        match expr {
            Expr::Cond(choice) => {
                let is_true = self.evaluate(&choice.test)?.is_truthy();
                let live = if is_true { &mut choice.cons } else { &mut choice.alt };
                Some(after(*choice.test.take(), *live.take()))
            }
            Expr::Bin(choice) if choice.op.may_short_circuit() => {
                let left = self.evaluate(&choice.left)?;
                let goes_on = match choice.op {
                    BinaryOp::LogicalAnd => left.is_truthy(),
                    BinaryOp::LogicalOr => !left.is_truthy(),
                    _ => left.is_nullish(),
                };
                let left = *choice.left.take();
                Some(if goes_on { after(left, *choice.right.take()) } else { left })
            }
            _ => None,
        }
    }

    fn fold_if(&mut self, stmt: &mut Stmt) {
        let Stmt::If(choice) = stmt else { return };
        let Some(test) = self.evaluate(&choice.test) else { return };
        let (yes, no) = (*choice.cons.take(), choice.alt.take().map_or_else(Stmt::dummy, |it| *it));
        let (live, dead) = if test.is_truthy() { (yes, no) } else { (no, yes) };
        let mut stmts = Vec::new();
        let variables = extract_var_ids(&dead);
        if !variables.is_empty() {
            let bare = |name: Ident| VarDeclarator { name: name.into(), ..VarDeclarator::dummy() };
            let decls = variables.into_iter().map(bare).collect();
            stmts.push(VarDecl { kind: VarDeclKind::Var, decls, ..VarDecl::default() }.into());
        }
        stmts.extend(counts(&choice.test).then(|| statement(*choice.test.take())));
        self.has_dropped = true;
        *stmt = if stmts.is_empty() {
            live
        } else {
            stmts.push(live);
            BlockStmt { span: DUMMY_SP, stmts, ..BlockStmt::default() }.into()
        };
    }
}

impl VisitMut for Folder<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        if let Some(folded) = self.folded(expr) {
            self.has_dropped = true;
            *expr = folded;
        }
    }

    /// Spells out the arguments of a request.
    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        call.visit_mut_children_with(self);
        let is_request = match &call.callee {
            Callee::Expr(callee) => {
                callee.as_member().map_or(callee, |it| &it.obj).is_ident_ref_to("require")
            }
            callee => callee.is_import(),
        };
        for argument in call.args.iter_mut().filter(|it| is_request && !it.expr.is_lit()) {
            if let Some(mut value) = self.evaluate(&argument.expr).and_then(Value::into_argument) {
                value.set_span(argument.expr.span());
                *argument.expr = after(*argument.expr.take(), value);
            }
        }
    }

    fn visit_mut_var_declarator(&mut self, variable: &mut VarDeclarator) {
        variable.visit_mut_children_with(self);
        if let Some(name) = variable.name.as_ident().filter(|name| self.usage.is_constant(name))
            && let Some(value) = variable.init.as_deref().and_then(|init| self.evaluate(init))
        {
            self.known.insert(name.to_id(), value);
            self.declared.push(name.to_id());
        }
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Decl(Decl::Fn(it)) if !it.function.is_async && self.is_unused(&it.ident) => {
                self.has_dropped = true;
                stmt.take();
            }
            Stmt::Decl(Decl::Var(variables)) => {
                let count = variables.decls.len();
                variables.decls.retain(|variable| !self.is_unused_function(variable));
                self.has_dropped |= variables.decls.len() < count;
                variables.visit_mut_with(self);
                if variables.decls.is_empty() {
                    stmt.take();
                }
            }
            _ => {
                let outer = self.declared.len();
                stmt.visit_mut_children_with(self);
                for name in self.declared.drain(outer..) {
                    self.known.remove(&name);
                }
                self.fold_if(stmt);
            }
        }
    }
}
