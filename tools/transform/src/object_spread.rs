//! Builds an object literal that has a spread with `Object.assign`, as Babel's loose mode does.
//! A getter after the spread is then called at once, which a mock factory can notice.

use swc_core::{
    common::{DUMMY_SP, util::take::Take},
    ecma::{
        ast::{Expr, ObjectLit, Prop, PropOrSpread},
        utils::{ExprFactory, prop_name_eq},
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use crate::build::Scopes;

/// Whether `Object.assign` would give another object than the literal does.
pub(crate) fn differs_when_assigned(object: &ObjectLit) -> bool {
    let is_special = |entry: &PropOrSpread| match entry.as_prop().map(|prop| &**prop) {
        Some(Prop::Getter(_) | Prop::Setter(_)) => true,
        Some(Prop::KeyValue(pair)) => prop_name_eq(&pair.key, "__proto__"),
        _ => false,
    };
    object.props.iter().any(PropOrSpread::is_spread) && object.props.iter().any(is_special)
}

pub(crate) struct SpreadToAssign {
    pub scopes: Scopes,
}

impl VisitMut for SpreadToAssign {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        let Some(object) = expr.as_mut_object().filter(|it| differs_when_assigned(it)) else {
            return;
        };
        let literal = |props| ObjectLit { span: DUMMY_SP, props }.as_arg();
        let mut arguments = Vec::new();
        let mut pending = Vec::new();
        for entry in object.props.take() {
            match entry {
                PropOrSpread::Prop(_) => pending.push(entry),
                PropOrSpread::Spread(spread) => {
                    arguments.extend([literal(pending.take()), spread.expr.as_arg()]);
                }
            }
        }
        arguments.push(literal(pending));
        *expr = self.scopes.expr("Object.assign", &[]).as_call(object.span, arguments);
    }
}
