//! Stands in for the Babel plugin of `react-native-worklets`, which is most of a cold run otherwise.
//!
//! A test sees that a worklet takes the values of its outer variables when it is made, and sees the
//! properties that the plugin gives it. What this pass does not do just as the plugin does, it
//! refuses, and then the file goes to Babel.

mod closure;
mod factory;
mod find;

pub(crate) use factory::make_worklets;
pub(crate) use find::find_worklets;
use swc_core::ecma::ast::{Expr, Lit, Stmt};

use crate::{build::directive_count, guard::leave_to_babel};

fn is_directive(stmt: &Stmt, name: &str) -> bool {
    stmt.as_expr()
        .is_some_and(|it| matches!(&*it.expr, Expr::Lit(Lit::Str(text)) if text.value == name))
}

fn has_directive(body: &[Stmt], name: &str) -> bool {
    body[..directive_count(body)].iter().any(|stmt| is_directive(stmt, name))
}
