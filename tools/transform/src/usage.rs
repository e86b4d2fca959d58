//! Which variables are read, and which keep their first value.

use std::collections::{HashMap, HashSet};

use swc_core::{
    atoms::Atom,
    ecma::{
        ast::{AssignExpr, BindingIdent, Expr, FnDecl, Id, Ident, Prop, UpdateExpr},
        visit::{Visit, VisitWith, noop_visit_type},
    },
};

use crate::test_api::property;

#[derive(Default)]
pub(crate) struct Usage {
    /// As in `variable.name`.
    read: HashSet<Id>,
    /// In any other way.
    read_whole: HashSet<Id>,
    /// Declarations count too.
    writes: HashMap<Id, u32>,
    /// `variable.name = value`
    pub assigned_members: Vec<(Id, Atom)>,
    exporting_writes: bool,
}

impl Usage {
    pub(crate) fn of(body: &(impl VisitWith<Self> + ?Sized), exporting_writes: bool) -> Self {
        let mut usage = Self { exporting_writes, ..Self::default() };
        body.visit_with(&mut usage);
        usage
    }

    pub(crate) fn is_read(&self, name: &Ident) -> bool {
        self.read.contains(&name.to_id()) || self.is_read_whole(name)
    }

    pub(crate) fn is_read_whole(&self, name: &Ident) -> bool {
        self.read_whole.contains(&name.to_id())
    }

    pub(crate) fn is_constant(&self, name: &Ident) -> bool {
        self.writes.get(&name.to_id()) == Some(&1)
    }

    fn write(&mut self, name: &Ident) {
        *self.writes.entry(name.to_id()).or_default() += 1;
    }
}

impl Visit for Usage {
    noop_visit_type!();

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Ident(name) => _ = self.read_whole.insert(name.to_id()),
            Expr::Member(member) if member.obj.is_ident() => {
                self.read.extend(member.obj.as_ident().map(Ident::to_id));
                member.prop.visit_with(self);
            }
            _ => expr.visit_children_with(self),
        }
    }

    fn visit_prop(&mut self, prop: &Prop) {
        self.read_whole.extend(prop.as_shorthand().map(Ident::to_id));
        prop.visit_children_with(self);
    }

    fn visit_binding_ident(&mut self, name: &BindingIdent) {
        self.write(name);
    }

    fn visit_fn_decl(&mut self, decl: &FnDecl) {
        // A lazy import replaces itself, and is unused all the same if nothing calls it.
        let outside = self.writes.get(&decl.ident.to_id()).copied().unwrap_or_default();
        decl.function.visit_with(self);
        self.writes.insert(decl.ident.to_id(), outside + 1);
    }

    fn visit_update_expr(&mut self, update: &UpdateExpr) {
        update.arg.as_ident().into_iter().for_each(|name| self.write(name));
        update.arg.visit_with(self);
    }

    fn visit_assign_expr(&mut self, assignment: &AssignExpr) {
        if let Some(target) = assignment.left.as_simple().and_then(|it| it.as_member())
            && let Some((object, name)) = target.obj.as_ident().zip(property(target))
        {
            self.assigned_members.push((object.to_id(), name.into()));
            if self.exporting_writes && object.sym == "exports" && assignment.span.is_dummy() {
                assignment.right.as_ident().into_iter().for_each(|name| self.write(name));
            }
        }
        assignment.visit_children_with(self);
    }
}
