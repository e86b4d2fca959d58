//! Mends what swc and legacy Hermes get wrong about the parameters of a function.

use swc_core::{
    atoms::Atom,
    common::{DUMMY_SP, util::take::Take},
    ecma::{
        ast::{
            ArrowExpr, ArrowFunctionBody, AssignExpr, AssignPat, Decl, Expr, Function,
            FunctionBody, Ident, KeyValueProp, Pat, Prop, PropName, ReturnStmt, Stmt, VarDeclKind,
            VarDeclarator,
        },
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use crate::{
    build::{Scopes, declare, prepend, statement, string},
    names::is_anonymous,
};

/// Moves the patterns and default values of an async arrow into its body, where an error rejects
/// its promise. swc would leave them outside, to throw at the caller.
pub(crate) struct AsyncArrowParameters {
    pub scopes: Scopes,
}

impl AsyncArrowParameters {
    /// Puts a plain variable in the parameter's place, and returns the statement that unpacks it.
    fn replace(&self, parameter: &mut Pat) -> Option<Stmt> {
        let variable = Ident::new_private("_parameter".into(), DUMMY_SP);
        match parameter {
            Pat::Assign(optional) => {
                let pattern = std::mem::replace(&mut *optional.left, variable.clone().into());
                // A default value stays, so that the function's `length` does not change.
                let default = std::mem::replace(&mut optional.right, Expr::undefined(DUMMY_SP));
                let value =
                    self.scopes.expr("$0 === void 0 ? $1 : $0", &[variable.into(), *default]);
                Some(declare(VarDeclKind::Var, pattern, value))
            }
            Pat::Array(_) | Pat::Object(_) => {
                let pattern = std::mem::replace(parameter, variable.clone().into());
                Some(declare(VarDeclKind::Var, pattern, variable.into()))
            }
            _ => None,
        }
    }
}

impl VisitMut for AsyncArrowParameters {
    noop_visit_mut_type!();

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        arrow.visit_mut_children_with(self);
        if !arrow.is_async {
            return;
        }
        let mut stmts: Vec<_> = arrow.params.iter_mut().filter_map(|it| self.replace(it)).collect();
        match &mut *arrow.body {
            _ if stmts.is_empty() => {}
            ArrowFunctionBody::FunctionBody(body) => prepend(&mut body.stmts, stmts),
            ArrowFunctionBody::Expr(result) => {
                stmts.push(ReturnStmt { span: DUMMY_SP, arg: Some(result.take()) }.into());
                *arrow.body =
                    ArrowFunctionBody::FunctionBody(FunctionBody { span: DUMMY_SP, stmts });
            }
        }
    }
}

/// Corrects the `length` of functions, in which legacy Hermes counts a rest parameter. A test
/// function would seem to want `done`. This runs last, when variables have their final names.
pub(crate) struct RestLength {
    pub scopes: Scopes,
}

/// The right length, if Hermes gets it wrong. It rightly stops counting at a default value.
fn miscounted<'a>(parameters: impl Iterator<Item = &'a Pat>) -> Option<usize> {
    parameters.take_while(|parameter| !parameter.is_assign()).position(Pat::is_rest)
}

fn miscounted_function(function: &Function) -> Option<usize> {
    miscounted(function.params.iter().map(|parameter| &parameter.pat))
}

impl RestLength {
    fn with_length(&self, function: Expr, length: usize) -> Expr {
        // One of the file's variables may be named `Object`.
        let template = "({}).constructor.defineProperty($0, 'length', { value: $1 })";
        self.scopes.expr(template, &[function, length.into()])
    }

    /// Visits a value that takes its name from where it stands, which a call around it would end.
    fn visit_named(&mut self, name: Option<Atom>, value: &mut Expr) {
        let was_anonymous = is_anonymous(value);
        value.visit_mut_with(self);
        if let Some(name) = name.filter(|_| was_anonymous && value.is_call()) {
            let template = "({}).constructor.defineProperty($0, 'name', { value: $1 })";
            *value = self.scopes.expr(template, &[value.take(), string(&name)]);
        }
    }
}

fn name_of(pattern: &Pat) -> Option<Atom> {
    pattern.as_ident().map(|name| name.sym.clone())
}

impl VisitMut for RestLength {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        expr.visit_mut_children_with(self);
        let length = match expr {
            Expr::Arrow(arrow) => miscounted(arrow.params.iter()),
            Expr::Fn(it) => miscounted_function(&it.function),
            _ => None,
        };
        if let Some(length) = length {
            *expr = self.with_length(expr.take(), length);
        }
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        stmts.visit_mut_children_with(self);
        let correction = |stmt: &Stmt| {
            let Stmt::Decl(Decl::Fn(it)) = stmt else { return None };
            let length = miscounted_function(&it.function)?;
            Some(statement(self.with_length(it.ident.clone().into(), length)))
        };
        let corrections: Vec<_> = stmts.iter().filter_map(correction).collect();
        prepend(stmts, corrections);
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        // Legacy Hermes makes no difference between a method and a function.
        if let Prop::Method(method) = prop
            && miscounted_function(&method.function).is_some()
        {
            let (key, value) = (method.key.take(), method.function.take().into());
            *prop = KeyValueProp { key, value }.into();
        }
        prop.visit_mut_children_with(self);
    }

    fn visit_mut_key_value_prop(&mut self, pair: &mut KeyValueProp) {
        pair.key.visit_mut_with(self);
        let name = match &pair.key {
            PropName::Ident(key) => Some(key.sym.clone()),
            PropName::Str(key) => key.value.as_str().map(Atom::from),
            _ => None,
        };
        self.visit_named(name, &mut pair.value);
    }

    fn visit_mut_var_declarator(&mut self, variable: &mut VarDeclarator) {
        variable.name.visit_mut_with(self);
        if let Some(value) = &mut variable.init {
            self.visit_named(name_of(&variable.name), value);
        }
    }

    fn visit_mut_assign_expr(&mut self, assign: &mut AssignExpr) {
        assign.left.visit_mut_with(self);
        self.visit_named(assign.left.as_ident().map(|name| name.sym.clone()), &mut assign.right);
    }

    fn visit_mut_assign_pat(&mut self, pattern: &mut AssignPat) {
        pattern.left.visit_mut_with(self);
        self.visit_named(name_of(&pattern.left), &mut pattern.right);
    }
}
