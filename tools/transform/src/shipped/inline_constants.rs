//! Writes in what a release build knows: `__DEV__`, the platform and some of `process.env`.

use std::collections::HashMap;

use swc_core::{
    common::{DUMMY_SP, Spanned},
    ecma::{
        ast::{
            CallExpr, Expr, FnExpr, Id, Ident, ImportDecl, ImportSpecifier, KeyValueProp,
            MemberExpr, MetaPropKind, ModuleItem, Pat, Prop, PropName, UnaryOp, VarDeclarator,
        },
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use super::{job::Job, values::uncounted};
use crate::{
    build::string,
    requests::required,
    test_api::{method_call, property},
};

pub(crate) fn inline_constants(items: &mut Vec<ModuleItem>, job: Job) {
    let mut inliner = Inliner { job, variables: HashMap::new() };
    let imports = items.iter().filter_map(|item| item.as_module_decl()?.as_import());
    // Babel wraps such an import in a helper, which hides from Metro what it is.
    let is_wrapped = imports.clone().any(|import| {
        import.src.value == *"react-native"
            && !import.specifiers.iter().all(ImportSpecifier::is_named)
    });
    imports.for_each(|import| inliner.import(import, is_wrapped));
    items.visit_mut_with(&mut inliner);
}

/// What Metro takes an expression for.
#[derive(Clone, Copy, PartialEq)]
enum Known {
    Platform,
    ReactNative,
    /// React Native's `Libraries/Utilities/Platform`.
    PlatformModule,
}

impl Known {
    fn member(self, name: &str) -> Option<Self> {
        matches!((self, name), (Self::ReactNative, "Platform") | (Self::PlatformModule, "default"))
            .then_some(Self::Platform)
    }
}

struct Inliner<'a> {
    job: Job<'a>,
    /// Any other variable of the top level is judged by its name.
    variables: HashMap<Id, Option<Known>>,
}

impl Inliner<'_> {
    fn module(&self, specifier: &str) -> Option<Known> {
        let is_inside = self.job.source.name.contains("node_modules/react-native/");
        let is_platform = specifier == "react-native/Libraries/Utilities/Platform"
            || is_inside && specifier.starts_with('.') && specifier.ends_with("/Platform");
        match specifier {
            "react-native" => Some(Known::ReactNative),
            _ => (is_platform && self.job.metro.follows_platform).then_some(Known::PlatformModule),
        }
    }

    fn import(&mut self, import: &ImportDecl, is_wrapped: bool) {
        let metro = self.job.metro;
        let module = self.module(&import.src.value.to_string_lossy());
        let module = module.filter(|_| metro.follows_platform || !is_wrapped);
        for specifier in &import.specifiers {
            let known = match specifier {
                ImportSpecifier::Named(named) => {
                    let name = named.imported.as_ref().map(|name| name.atom());
                    module.and_then(|it| it.member(name.as_deref().unwrap_or(&named.local.sym)))
                }
                ImportSpecifier::Default(_) => module.map(|it| it.member("default").unwrap_or(it)),
                ImportSpecifier::Namespace(_) => module,
            };
            // Babel leaves only a namespace its name.
            if known.is_some() || !metro.import_support && !specifier.is_namespace() {
                self.variables.insert(specifier.local().to_id(), known);
            }
        }
    }

    fn known(&self, expr: &Expr) -> Option<Known> {
        let Job { metro, scopes, .. } = self.job;
        match expr {
            _ if metro.platform.is_empty() => None,
            _ if metro.is_expo => expr.is_ident_ref_to("Platform").then_some(Known::Platform),
            Expr::Ident(name) => self.variables.get(&name.to_id()).copied().unwrap_or_else(|| {
                let by_name = match name.sym.as_str() {
                    "Platform" => Known::Platform,
                    "React" | "ReactNative" => Known::ReactNative,
                    _ => return None,
                };
                (scopes.is_global(name) || name.ctxt.outer() == scopes.top_level).then_some(by_name)
            }),
            Expr::Member(member) => self.known(&member.obj)?.member(property(member)?),
            _ => self.module(required(expr, scopes)?),
        }
    }

    fn is_global(&self, name: &Ident, text: &str) -> bool {
        name.sym == text && self.job.scopes.is_global(name)
    }

    fn member(&self, member: &MemberExpr) -> Option<Expr> {
        let metro = self.job.metro;
        let name = property(member)?;
        if name == "OS" && self.known(&member.obj) == Some(Known::Platform) {
            return Some(string(&metro.platform));
        }
        let env = member.obj.as_member().filter(|env| property(env) == Some("env"))?;
        env.obj.as_ident().filter(|object| self.is_global(object, "process"))?;
        Some(match name {
            "NODE_ENV" => string("production"),
            _ if metro.defines.contains_key(name) => string(&metro.defines[name]),
            _ if !metro.is_expo => return None,
            "EXPO_OS" if !metro.platform.is_empty() => string(&metro.platform),
            "EXPO_SERVER" => false.into(),
            "EXPO_BASE_URL" => string(""),
            "EXPO_ROUTER_IMPORT_MODE" => string("sync"),
            _ => return None,
        })
    }

    fn selected(&self, call: &CallExpr) -> Option<Expr> {
        let (object, "select") = method_call(call)? else { return None };
        self.known(object).filter(|known| *known == Known::Platform)?;
        let choices = call.args.first()?.expr.as_object()?.props.iter().map(|choice| {
            let (key, value) = match &**choice.as_prop()? {
                Prop::KeyValue(it) => (&it.key, (*it.value).clone()),
                Prop::Method(it) => (&it.key, FnExpr::from(it.function.clone()).into()),
                Prop::Shorthand(name) => return Some((name.sym.as_str(), name.clone().into())),
                _ => return None,
            };
            match key {
                PropName::Ident(name) => Some((name.sym.as_str(), value)),
                _ => Some((key.as_str()?.value.as_str()?, value)),
            }
        });
        let mut choices: HashMap<&str, Expr> = choices.collect::<Option<_>>()?;
        let keys = [&self.job.metro.platform, "native", "default"];
        let chosen = keys.into_iter().find_map(|key| choices.remove(key));
        Some(chosen.unwrap_or_else(|| *Expr::undefined(DUMMY_SP)))
    }
}

impl VisitMut for Inliner<'_> {
    noop_visit_mut_type!();

    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        let value = match expr {
            Expr::Ident(name) => self.is_global(name, "__DEV__").then(|| false.into()),
            Expr::Member(member) => self.member(member),
            Expr::Call(call) => self.selected(call),
            Expr::MetaProp(meta) if meta.kind == MetaPropKind::ImportMeta => {
                let registry = || self.job.scopes.expr("globalThis.__ExpoImportMetaRegistry", &[]);
                self.job.metro.is_expo.then(registry)
            }
            // What is written to stays.
            Expr::Update(update) => return update.arg.visit_mut_children_with(self),
            Expr::Unary(unary) if unary.op == UnaryOp::Delete => {
                return unary.arg.visit_mut_children_with(self);
            }
            _ => None,
        };
        let Some(mut value) = value else { return expr.visit_mut_children_with(self) };
        if value.span().is_dummy() {
            value.set_span(expr.span());
        }
        value.visit_mut_with(self);
        *expr = value;
    }

    fn visit_mut_pat(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Expr(target) => target.visit_mut_children_with(self),
            _ => pattern.visit_mut_children_with(self),
        }
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        if let Some(name) = prop.as_shorthand().filter(|name| self.is_global(name, "__DEV__")) {
            *prop = KeyValueProp { key: name.clone().into(), value: false.into() }.into();
        }
        prop.visit_mut_children_with(self);
    }

    fn visit_mut_var_declarator(&mut self, variable: &mut VarDeclarator) {
        variable.visit_mut_children_with(self);
        if let Some((name, value)) = variable.name.as_ident().zip(variable.init.as_deref())
            && let Some(known) = self.known(uncounted(value))
            && (self.job.metro.follows_platform
                || uncounted(value).is_call() && name.ctxt.outer() == self.job.scopes.top_level)
        {
            self.variables.insert(name.to_id(), Some(known));
        }
    }
}
