//! An `import()` that the project's Babel leaves in a CommonJS module, where Jest rejects it.

use swc_core::ecma::{
    ast::{CallExpr, Callee, Expr},
    visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
};

use crate::build::{Scopes, string};

const REJECTION: &str = "globalThis.Promise.reject(globalThis.Object.assign(
    new globalThis.TypeError($1), { code: 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG' }
), $0)";

const MESSAGE: &str = "A dynamic import callback was invoked without --experimental-vm-modules, \
    so Jest rejects this import() too. Put that flag in NODE_OPTIONS, or add \
    @babel/plugin-transform-dynamic-import to the Babel config for tests.";

pub(crate) struct RejectImports {
    pub scopes: Scopes,
}

impl VisitMut for RejectImports {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        if let Expr::Call(CallExpr { callee: Callee::Import(_), args, span, .. }) = expr
            && !args.is_empty()
        {
            let span = *span;
            *expr = self.scopes.expr(REJECTION, &[*args.swap_remove(0).expr, string(MESSAGE)]);
            expr.set_span(span);
        }
    }
}
