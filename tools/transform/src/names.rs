//! Keeps the `name` of functions and classes, which snapshots and React's messages print.

use swc_core::{
    common::{DUMMY_SP, util::take::Take},
    ecma::{
        ast::{
            AssignExpr, AssignPat, ClassProp, Decl, Expr, Ident, KeyValueProp, ObjectLit, Pat,
            Prop, Stmt, VarDeclarator,
        },
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use crate::{
    build::{Scopes, member, prepend, statement, string},
    source::Source,
};

/// Gives `const A = class {}` its name before lowering moves the class away from the variable.
pub(crate) struct NameClasses;

impl VisitMut for NameClasses {
    noop_visit_mut_type!();

    fn visit_mut_var_declarator(&mut self, variable: &mut VarDeclarator) {
        variable.visit_mut_children_with(self);
        if let Pat::Ident(name) = &variable.name
            && let Some(Expr::Class(class)) = variable.init.as_deref_mut()
        {
            class.ident.get_or_insert_with(|| name.id.clone().into_private());
        }
    }

    fn visit_mut_key_value_prop(&mut self, pair: &mut KeyValueProp) {
        pair.visit_mut_children_with(self);
        if let Some(key) = pair.key.as_ident()
            && Ident::verify_symbol(&key.sym).is_ok()
            && let Expr::Class(class) = &mut *pair.value
        {
            class.ident.get_or_insert_with(|| Ident::new_private(key.sym.clone(), key.span));
        }
    }
}

/// Gives the function in `handler = () => {}` its name before lowering moves it out of the field.
pub(crate) struct NameFields;

impl VisitMut for NameFields {
    noop_visit_mut_type!();

    fn visit_mut_class_prop(&mut self, field: &mut ClassProp) {
        field.visit_mut_children_with(self);
        if let Some(key) = field.key.as_ident().filter(|key| key.sym != "__proto__")
            && let Some(value) = &mut field.value
            && is_anonymous(value)
        {
            // `{ handler: () => {} }.handler`
            let pair = KeyValueProp { key: key.clone().into(), value: value.take() };
            let holder = ObjectLit { span: DUMMY_SP, props: vec![Prop::from(pair).into()] };
            **value = member(holder, &key.sym, DUMMY_SP).into();
        }
    }
}

/// Whether the value takes its name from where it stands.
pub(crate) fn is_anonymous(value: &Expr) -> bool {
    match value {
        Expr::Arrow(_) => true,
        Expr::Fn(function) => function.ident.is_none(),
        Expr::Class(class) => class.ident.is_none(),
        _ => false,
    }
}

/// Undoes what renaming a variable did to the name of its function.
pub(crate) struct RestoreNames<'a> {
    pub source: &'a Source<'a>,
    pub scopes: Scopes,
}

impl RestoreNames<'_> {
    /// What the source calls a variable, if it has been renamed: to `a1`, or to `_$a`.
    fn original(&self, variable: &Ident) -> Option<Expr> {
        let stem = variable.sym.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() == variable.sym.len() && !stem.starts_with("_$") {
            return None;
        }
        let rest = self.source.text.get(self.source.offset(variable.span.lo)?..)?;
        let written = rest.split(|c| !Ident::is_valid_continue(c)).next()?;
        let is_renamed = written != variable.sym.as_str() && variable.sym.contains(written);
        (is_renamed && !written.is_empty()).then(|| string(written))
    }

    fn rename(&self, function: Expr, name: Expr) -> Expr {
        // Variables have their final names by now, and one of them may be `Object`.
        let template = "({}).constructor.defineProperty($0, 'name', { value: $1 })";
        self.scopes.expr(template, &[function, name])
    }

    fn assigned(&self, variable: Option<&Ident>, value: &mut Expr) {
        if is_anonymous(value)
            && let Some(name) = variable.and_then(|name| self.original(name))
        {
            *value = self.rename(value.take(), name);
        }
    }
}

impl VisitMut for RestoreNames<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        let own = match expr {
            Expr::Fn(function) => function.ident.as_ref(),
            Expr::Class(class) => class.ident.as_ref(),
            _ => None,
        };
        if let Some(name) = own.and_then(|own| self.original(own)) {
            *expr = self.rename(expr.take(), name);
        }
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.visit_mut_children_with(self);
        let restore = |stmt: &Stmt| {
            let Stmt::Decl(Decl::Fn(function)) = stmt else { return None };
            let name = self.original(&function.ident)?;
            Some(statement(self.rename(function.ident.clone().into(), name)))
        };
        let restored: Vec<_> = stmts.iter().filter_map(restore).collect();
        prepend(stmts, restored);
    }

    fn visit_mut_var_declarator(&mut self, variable: &mut VarDeclarator) {
        variable.visit_mut_children_with(self);
        if let Some(value) = &mut variable.init {
            self.assigned(variable.name.as_ident().map(|name| &name.id), value);
        }
    }

    fn visit_mut_assign_expr(&mut self, assign: &mut AssignExpr) {
        assign.visit_mut_children_with(self);
        self.assigned(assign.left.as_ident().map(|name| &name.id), &mut assign.right);
    }

    fn visit_mut_assign_pat(&mut self, pattern: &mut AssignPat) {
        pattern.visit_mut_children_with(self);
        self.assigned(pattern.left.as_ident().map(|name| &name.id), &mut pattern.right);
    }
}
