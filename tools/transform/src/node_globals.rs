//! Lets a module see Node's globals when it runs as tooling.
//!
//! One compiled module serves both roles, since a package is the app's in one test file and
//! tooling in another. So each use of such a global first asks which role the module has.

use argus_core::{
    gaps::is_late_method,
    names,
    roles::{MODULE_PATHS, NODE_GLOBALS, SCOPE_PARAMETER},
};
use swc_core::ecma::{
    ast::{
        Callee, CondExpr, Expr, Ident, KeyValueProp, MemberExpr, ModuleItem, Prop, UnaryExpr,
        UnaryOp,
    },
    visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
};

use crate::{
    build::{Scopes, member, string},
    source::Source,
    test_api::property,
};

/// Returns whether the module uses any of them.
pub(crate) fn bind_node_globals(
    items: &mut Vec<ModuleItem>,
    source: &Source,
    scopes: Scopes,
) -> bool {
    let is_package = !names::is_first_party(source.name) && !names::is_internal(source.name);
    let mut binder = Binder { scopes, is_package, are_used: false };
    items.visit_mut_with(&mut binder);
    binder.are_used
}

struct Binder {
    scopes: Scopes,
    is_package: bool,
    are_used: bool,
}

impl Binder {
    fn is_node_global(&self, name: &Ident) -> bool {
        let text = name.sym.as_str();
        self.scopes.is_global(name)
            && (NODE_GLOBALS.contains(&text) || MODULE_PATHS.contains(&text))
    }

    fn is_named(&self, expr: &Expr, name: &str) -> bool {
        expr.as_ident().is_some_and(|ident| ident.sym == name && self.scopes.is_global(ident))
    }

    /// Replaces `expr` by `template`, in which `$0` is the scope, `$1` is `expr` and `$2` is `name`.
    fn wrap(&mut self, expr: &mut Expr, template: &str, name: &str) {
        self.are_used = true;
        let scope = self.scopes.global(SCOPE_PARAMETER).into();
        *expr = self.scopes.expr(template, &[scope, std::mem::take(expr), string(name)]);
    }

    /// `scope ? use(scope.name) : use(name)`
    fn by_role(&mut self, name: &Ident, using: impl Fn(Expr) -> Expr) -> Expr {
        self.are_used = true;
        let scope = self.scopes.global(SCOPE_PARAMETER);
        Expr::Cond(CondExpr {
            span: name.span,
            test: scope.clone().into(),
            cons: using(member(scope, &name.sym, name.span).into()).into(),
            alt: using(name.clone().into()).into(),
        })
    }
}

fn is_process_of_variable(access: &MemberExpr) -> bool {
    access.obj.is_ident() && property(access) == Some("process")
}

impl VisitMut for Binder {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(name) if self.is_node_global(name) => {
                *expr = self.by_role(name, |value| value);
            }
            // Both roles have a `process`.
            Expr::Unary(UnaryExpr { op: UnaryOp::TypeOf, arg, .. })
                if self.is_named(arg, "process") => {}
            // `typeof` of a missing global does not throw, so it must stay next to the name.
            Expr::Unary(UnaryExpr { op: UnaryOp::TypeOf, arg, span }) => match &**arg {
                Expr::Ident(name) if self.is_node_global(name) => {
                    let (op, span) = (UnaryOp::TypeOf, *span);
                    *expr =
                        self.by_role(name, |arg| UnaryExpr { span, op, arg: arg.into() }.into());
                }
                _ => arg.visit_mut_with(self),
            },
            // These change the global itself.
            Expr::Unary(UnaryExpr { op: UnaryOp::Delete, arg, .. }) if arg.is_ident() => {}
            Expr::Update(update) if update.arg.is_ident() => {}
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_member_expr(&mut self, access: &mut MemberExpr) {
        let key = property(access);
        if key == Some("env")
            && (self.is_named(&access.obj, "process")
                || access.obj.as_member().is_some_and(is_process_of_variable))
        {
            // Both roles share it, and to ask for a role may cost a question.
            return;
        }
        // The framework gives these by role, and a sealed program must hold that answer.
        self.are_used |= (self.is_named(&access.obj, "module") && key != Some("exports"))
            || self.is_named(&access.obj, "require");
        if is_process_of_variable(access) {
            // Packages reach the global object by many names.
            self.wrap(&mut access.obj, "$0 && $1 === globalThis ? $0 : $1", "");
        } else {
            access.visit_mut_children_with(self);
        }
    }

    fn visit_mut_callee(&mut self, callee: &mut Callee) {
        callee.visit_mut_children_with(self);
        if self.is_package
            && let Some(access) = callee.as_mut_expr().and_then(|callee| callee.as_mut_member())
            && let Some(name) =
                property(access).filter(|name| is_late_method(name)).map(String::from)
        {
            self.wrap(
                &mut access.obj,
                "($0 ? $0.lend : function (_it) { return _it; })($1, $2)",
                &name,
            );
        }
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        match prop {
            Prop::Shorthand(name) if self.is_node_global(name) => {
                let value = self.by_role(name, |value| value).into();
                *prop = Prop::KeyValue(KeyValueProp { key: name.clone().into(), value });
            }
            _ => prop.visit_mut_children_with(self),
        }
    }
}
