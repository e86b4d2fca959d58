//! Lets the framework see an error become a prototype, as in `Custom.prototype = new Error()`.
//!
//! Hermes 0.12 throws when `stack` is read through such a prototype. The framework mends each error
//! that is given to `Object.create`, so the error takes a detour through that.

use swc_core::ecma::{
    ast::{AssignExpr, AssignTarget, Expr, SimpleAssignTarget},
    visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
};

use crate::build::Scopes;

pub(crate) struct ErrorPrototypes(pub(crate) Scopes);

fn makes_error(expr: &Expr) -> bool {
    let callee = match expr {
        Expr::New(new) => Some(&new.callee),
        Expr::Call(call) => call.callee.as_expr(),
        _ => None,
    };
    callee.and_then(|callee| callee.as_ident()).is_some_and(|name| name.sym.ends_with("Error"))
}

impl VisitMut for ErrorPrototypes {
    noop_visit_mut_type!();

    fn visit_mut_assign_expr(&mut self, assign: &mut AssignExpr) {
        assign.visit_mut_children_with(self);
        if let AssignTarget::Simple(SimpleAssignTarget::Member(target)) = &assign.left
            && target.prop.is_ident_with("prototype")
            && makes_error(&assign.right)
        {
            let error = [(*assign.right).clone()];
            *assign.right = self.0.expr("Object.getPrototypeOf(Object.create($0))", &error);
        }
    }
}
