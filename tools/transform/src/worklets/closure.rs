//! The outer variables that a worklet captures.

use std::mem;

use argus_core::worklets::WorkletRules;
use rustc_hash::FxHashSet;
use swc_core::{
    common::Spanned,
    ecma::{
        ast::{
            AssignTarget, BindingIdent, ClassDecl, ClassExpr, Expr, FnDecl, FnExpr, ForHead,
            Function, Id, Ident, NewExpr, Prop, Super,
        },
        visit::{Visit, VisitWith, noop_visit_type},
    },
};

use super::leave_to_babel;
use crate::build::Scopes;

pub(super) struct Captured {
    pub(super) variable: Ident,
    /// Whether the worklet makes an instance of it. The closure then holds the class's factory.
    pub(super) is_class: bool,
}

impl Captured {
    /// Its name in the closure.
    pub(super) fn key(&self) -> String {
        let suffix = if self.is_class { "__classFactory" } else { "" };
        format!("{}{suffix}", self.variable.sym)
    }
}

/// In the order of the closure. `own` is the function's own name.
pub(super) fn captured_by(
    function: &Function,
    own: Option<&Ident>,
    rules: &WorkletRules,
    scopes: Scopes,
) -> Vec<Captured> {
    let mut uses = Uses::default();
    function.visit_with(&mut uses);
    uses.local.extend(own.map(Ident::to_id));
    let is_captured = |variable: &Ident| {
        let is_free = if scopes.is_global(variable) {
            rules.free_globals.as_ref().is_none_or(|free| free.contains(&variable.sym))
        } else {
            rules.free_variables.contains(&variable.sym)
        };
        !is_free && variable.sym != "arguments" && uses.local.insert(variable.to_id())
    };
    let variables = uses.read.into_iter().filter(is_captured);
    let place_as_class =
        |variable: &Ident| uses.constructed.iter().position(|it| *it == variable.to_id());
    let mut captured: Vec<_> = variables
        .map(|it| Captured { is_class: place_as_class(&it).is_some(), variable: it })
        .collect();
    captured.sort_by_key(|it| place_as_class(&it.variable));
    captured
}

#[derive(Default)]
struct Uses {
    local: FxHashSet<Id>,
    /// In order, with repeats. A variable that is only assigned to is not captured.
    read: Vec<Ident>,
    constructed: Vec<Id>,
    /// Whether a pattern here assigns to its variables, and does not declare them.
    is_assigning: bool,
}

impl Visit for Uses {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        // Helpers and the counters of coverage have no place in the source.
        self.read.extend(expr.as_ident().filter(|it| !it.span.is_dummy()).cloned());
        let outer = mem::replace(&mut self.is_assigning, false);
        expr.visit_children_with(self);
        self.is_assigning = outer;
    }

    fn visit_assign_target(&mut self, target: &AssignTarget) {
        self.is_assigning = true;
        target.visit_children_with(self);
        self.is_assigning = false;
    }

    fn visit_binding_ident(&mut self, variable: &BindingIdent) {
        self.local.extend((!self.is_assigning).then(|| variable.to_id()));
    }

    fn visit_fn_decl(&mut self, function: &FnDecl) {
        self.local.insert(function.ident.to_id());
        function.visit_children_with(self);
    }

    fn visit_class_decl(&mut self, class: &ClassDecl) {
        self.local.insert(class.ident.to_id());
        class.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        self.read.extend(property.as_shorthand().cloned());
        property.visit_children_with(self);
    }

    fn visit_new_expr(&mut self, new: &NewExpr) {
        self.constructed.extend(new.callee.as_ident().map(Ident::to_id));
        new.visit_children_with(self);
    }

    fn visit_fn_expr(&mut self, function: &FnExpr) {
        self.local.extend(function.ident.as_ref().map(Ident::to_id));
        function.visit_children_with(self);
    }

    fn visit_class_expr(&mut self, class: &ClassExpr) {
        self.local.extend(class.ident.as_ref().map(Ident::to_id));
        class.visit_children_with(self);
    }

    fn visit_for_head(&mut self, head: &ForHead) {
        if head.is_pat() {
            leave_to_babel(head.span(), "a worklet's loop that declares no variable");
        }
        head.visit_children_with(self);
    }

    fn visit_super(&mut self, keyword: &Super) {
        leave_to_babel(keyword.span, "`super` in a worklet");
    }
}
