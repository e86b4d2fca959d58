//! Lets a module see Node's globals when it runs as tooling.
//!
//! One compiled module serves both roles, since a package is the app's in one test file and
//! tooling in another. So each use of such a global first asks which role the module has.

use argus_core::roles::{NODE_GLOBALS, SCOPE_PARAMETER};
use swc_core::ecma::{
    ast::{CondExpr, Expr, Ident, KeyValueProp, ModuleItem, Prop, UnaryExpr, UnaryOp},
    visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
};

use crate::{
    build::{Scopes, member},
    source::Source,
};

/// Returns whether the module uses any of them.
pub(crate) fn bind_node_globals(
    items: &mut Vec<ModuleItem>,
    source: &Source,
    scopes: Scopes,
) -> bool {
    let mut binder = Binder { scopes, are_used: false };
    if source.mentions(NODE_GLOBALS) {
        items.visit_mut_with(&mut binder);
    }
    binder.are_used
}

struct Binder {
    scopes: Scopes,
    are_used: bool,
}

impl Binder {
    fn is_node_global(&self, name: &Ident) -> bool {
        self.scopes.is_global(name) && NODE_GLOBALS.contains(&name.sym.as_str())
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

impl VisitMut for Binder {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(name) if self.is_node_global(name) => {
                *expr = self.by_role(name, |value| value);
            }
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
