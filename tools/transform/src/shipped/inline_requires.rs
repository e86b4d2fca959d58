//! Moves a top-level `require` from its variable to each use of it, so that its module loads late.

use std::collections::{HashMap, HashSet};

use swc_core::{
    atoms::Atom,
    common::{Span, Spanned},
    ecma::{
        ast::{
            Decl, Expr, Id, Ident, KeyValueProp, ObjectPatProp, Pat, Prop, Stmt, VarDecl,
            VarDeclarator,
        },
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use super::{job::Job, values::counter_and_value};
use crate::{
    build::{declarator, member, statement},
    requests::required,
    test_api::property,
    usage::Usage,
};

/// Each statement of `body` declares at most one variable.
pub(super) fn inline_requires(body: &mut Vec<Stmt>, import_spans: &[Span], job: Job) {
    if !job.metro.inline_requires {
        return;
    }
    let usage = Usage::of(&**body, job.hides_exported_values());
    let mut inliner = Inliner { job, usage, values: HashMap::new(), assigned: HashSet::new() };
    for stmt in std::mem::take(body) {
        let Stmt::Decl(Decl::Var(mut decl)) = stmt else {
            body.push(stmt);
            continue;
        };
        for mut variable in std::mem::take(&mut decl.decls) {
            // Another name for an inlined variable is inlined in turn.
            variable.init.visit_mut_with(&mut inliner);
            if let Some((counter, value)) = variable.init.as_deref().and_then(counter_and_value)
                && inliner.module_of(value.as_member().map_or(value, |it| &it.obj)).is_some()
            {
                body.push(statement(counter.clone()));
                variable.init = Some(value.clone().into());
            }
            for variable in inliner.destructured(&variable).unwrap_or_else(|| vec![variable]) {
                if inliner.inline(&variable, import_spans).is_none() {
                    body.push(VarDecl { decls: vec![variable], ..*decl }.into());
                }
            }
        }
    }
    body.visit_mut_with(&mut inliner);
}

struct Inliner<'a> {
    job: Job<'a>,
    usage: Usage,
    values: HashMap<Id, Expr>,
    /// The exports that this module assigns to, by specifier. A variable keeps their old values.
    assigned: HashSet<(String, Atom)>,
}

impl Inliner<'_> {
    /// The specifier, if the expression is a `require` that may move.
    fn module_of<'e>(&self, expr: &'e Expr) -> Option<&'e str> {
        let Job { metro, scopes, .. } = self.job;
        // Metro's own imports of a default and of a namespace, for which swc's helpers stand.
        let helped = expr.as_call().filter(|call| call.span.is_dummy() && metro.copies_imports());
        let specifier =
            required(expr, scopes).or_else(|| required(&helped?.args.first()?.expr, scopes));
        specifier.filter(|specifier| metro.inlines(specifier))
    }

    /// `const { a, b: c } = require('x')`, as one variable for each name.
    fn destructured(&self, variable: &VarDeclarator) -> Option<Vec<VarDeclarator>> {
        let module = variable.init.as_deref().filter(|value| self.module_of(value).is_some())?;
        let parts = &variable.name.as_object().filter(|it| !it.props.is_empty())?.props;
        let variable_of = |part: &ObjectPatProp| {
            let (key, name) = match part {
                ObjectPatProp::Assign(it) if it.value.is_none() => (&it.key.sym, &it.key),
                ObjectPatProp::KeyValue(it) => (&it.key.as_ident()?.sym, it.value.as_ident()?),
                _ => return None,
            };
            Some(declarator(
                Pat::Ident(name.clone()),
                member(module.clone(), key, name.span).into(),
            ))
        };
        parts.iter().map(variable_of).collect()
    }

    /// `None` if the variable must stay.
    fn inline(&mut self, variable: &VarDeclarator, import_spans: &[Span]) -> Option<()> {
        let name = variable.name.as_ident().filter(|name| self.usage.is_constant(name))?;
        let value = variable.init.as_deref()?;
        if let Expr::Member(export) = value {
            let export = (self.module_of(&export.obj)?.to_owned(), property(export)?.into());
            (!self.assigned.contains(&export)).then_some(())?;
        } else {
            let specifier = self.module_of(value)?;
            // Expo loads an import that nothing uses, for its effect.
            let is_expos =
                self.job.metro.has_live_exports() && import_spans.contains(&value.span());
            (!is_expos || self.usage.is_read(name)).then_some(())?;
            let assigned = self.usage.assigned_members.iter().filter(|(it, _)| *it == name.to_id());
            self.assigned.extend(assigned.map(|(_, key)| (specifier.to_owned(), key.clone())));
        }
        self.values.insert(name.to_id(), value.clone());
        Some(())
    }

    fn value_of(&self, name: &Ident) -> Option<Expr> {
        self.values.get(&name.to_id()).cloned()
    }
}

impl VisitMut for Inliner<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr.as_ident().and_then(|name| self.value_of(name)) {
            Some(value) => *expr = value,
            None => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        if let Prop::Shorthand(name) = prop
            && let Some(value) = self.value_of(name)
        {
            *prop = KeyValueProp { key: name.clone().into(), value: value.into() }.into();
        } else {
            prop.visit_mut_children_with(self);
        }
    }
}
