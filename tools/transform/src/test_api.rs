//! Recognises calls on the `jest` and `vi` objects.

use swc_core::ecma::ast::{
    CallExpr, Expr, Id, ImportSpecifier, Lit, MemberExpr, MemberProp, ModuleDecl, ModuleItem,
};

use crate::build::Scopes;

/// The modules that export these objects. The registry answers them itself.
pub(crate) fn is_api_module(specifier: &str) -> bool {
    matches!(specifier, "@jest/globals" | "vitest")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Api {
    Jest,
    Vi,
}

impl Api {
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            "jest" => Some(Self::Jest),
            "vi" | "vitest" => Some(Self::Vi),
            _ => None,
        }
    }
}

pub(crate) struct TestApi {
    scopes: Scopes,
    imported: Vec<(Id, Api)>,
    namespaces: Vec<Id>,
}

impl TestApi {
    pub(crate) fn new(items: &[ModuleItem], scopes: Scopes) -> Self {
        let mut api = Self { scopes, imported: Vec::new(), namespaces: Vec::new() };
        for item in items {
            let ModuleItem::ModuleDecl(ModuleDecl::Import(import)) = item else { continue };
            if !import.src.value.as_str().is_some_and(is_api_module) {
                continue;
            }
            for specifier in &import.specifiers {
                let local = specifier.local();
                if let ImportSpecifier::Named(named) = specifier {
                    let name = named.imported.as_ref().map(|name| name.atom().into_owned());
                    let object = Api::named(name.as_ref().unwrap_or(&local.sym));
                    api.imported.extend(object.map(|object| (local.to_id(), object)));
                } else {
                    api.namespaces.push(local.to_id());
                }
            }
        }
        api
    }

    /// Which object `expr` is, when it is the global or the imported one.
    pub(crate) fn object(&self, expr: &Expr) -> Option<Api> {
        match expr {
            Expr::Ident(name) if self.scopes.is_global(name) => Api::named(&name.sym),
            Expr::Ident(name) => {
                self.imported.iter().find(|(id, _)| *id == name.to_id()).map(|(_, api)| *api)
            }
            Expr::Member(member) if self.namespaces.contains(&member.obj.as_ident()?.to_id()) => {
                Api::named(property(member)?)
            }
            _ if is_hoisted_by_babel(expr) => Some(Api::Jest),
            _ => None,
        }
    }
}

/// Whether `expr` is what `babel-plugin-jest-hoist` writes for `jest` in a call that it has hoisted.
pub(crate) fn is_hoisted_by_babel(expr: &Expr) -> bool {
    let callee = expr.as_call().and_then(|call| call.callee.as_expr()?.as_ident());
    callee.is_some_and(|name| name.sym.starts_with("_getJestObj"))
}

pub(crate) fn property(member: &MemberExpr) -> Option<&str> {
    match &member.prop {
        MemberProp::Ident(name) => Some(&name.sym),
        MemberProp::Computed(key) => literal(&key.expr),
        MemberProp::PrivateName(_) => None,
    }
}

/// The receiver and the method's name.
pub(crate) fn method_call(call: &CallExpr) -> Option<(&Expr, &str)> {
    let member = call.callee.as_expr()?.as_member()?;
    Some((&member.obj, property(member)?))
}

/// A string, or a template without substitutions.
pub(crate) fn literal(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Lit(Lit::Str(text)) => text.value.as_str(),
        Expr::Tpl(template) if template.exprs.is_empty() => {
            template.quasis[0].cooked.as_ref()?.as_str()
        }
        _ => None,
    }
}
