//! What a module imports and exports.

use std::collections::{BTreeMap, HashMap};

use swc_core::{
    atoms::Atom,
    common::{DUMMY_SP, Span},
    ecma::{
        ast::{
            CallExpr, ClassDecl, Decl, DefaultDecl, ExportSpecifier, Expr, FnDecl, Id, Ident,
            ImportDecl, ImportSpecifier, ModuleDecl, ModuleExportName, ModuleItem, NamedExport,
            Stmt, Str, VarDeclKind,
        },
        utils::{ExprFactory, find_pat_ids},
    },
};

use crate::build::{Scopes, assign, declare, member, sequence_of, string};

pub(super) const ES_MODULE: &str = "Object.defineProperty(exports, '__esModule', { value: true })";

#[derive(Default)]
pub(super) struct Linkage {
    /// In the order of first mention.
    pub dependencies: Vec<Dependency>,
    pub imports: HashMap<Id, Import>,
    /// Sorted, as the keys of a namespace are.
    pub exports: BTreeMap<Atom, Export>,
    /// Also true for `export {}` and `export *`.
    pub has_exports: bool,
    pub exported_as: HashMap<Id, Vec<Atom>>,
}

pub(super) struct Dependency {
    pub specifier: String,
    pub variable: Ident,
    pub uses: Uses,
    pub exports_all: bool,
    span: Span,
}

#[derive(Default)]
pub(super) struct Uses {
    pub default: bool,
    pub named: bool,
    pub namespace: bool,
}

#[derive(Clone)]
pub(super) struct Import {
    variable: Ident,
    /// `None` for the namespace.
    pub name: Option<Atom>,
}

pub(super) enum Export {
    Local(Ident),
    Imported(Import),
}

impl Dependency {
    pub(super) fn require(&self, scopes: Scopes) -> Expr {
        let callee = Ident { span: self.span, ..scopes.global("require") }.as_callee();
        let args = vec![string(&self.specifier).as_arg()];
        CallExpr { span: self.span, callee, args, ..CallExpr::default() }.into()
    }

    fn import(&mut self, name: Option<Atom>) -> Import {
        match name.as_deref() {
            None => self.uses.namespace = true,
            Some("default") => self.uses.default = true,
            Some(_) => self.uses.named = true,
        }
        Import { variable: self.variable.clone(), name }
    }
}

impl Import {
    pub(super) fn read(&self, span: Span) -> Expr {
        let variable = Ident { span, ..self.variable.clone() };
        match &self.name {
            Some(name) => member(variable, name, span).into(),
            None => variable.into(),
        }
    }
}

impl Linkage {
    /// Also returns the module's code without its `import` and `export` syntax.
    pub(super) fn extract(items: Vec<ModuleItem>, scopes: Scopes) -> (Self, Vec<Stmt>) {
        let mut linkage = Self::default();
        let mut body = Vec::with_capacity(items.len());
        for item in items {
            match item {
                ModuleItem::Stmt(stmt) => body.push(stmt),
                ModuleItem::ModuleDecl(ModuleDecl::Import(import)) => linkage.add_import(&import),
                ModuleItem::ModuleDecl(export) => body.extend(linkage.add_export(export)),
            }
        }
        for (name, export) in &mut linkage.exports {
            let Export::Local(local) = export else { continue };
            if let Some(import) = linkage.imports.get(&local.to_id()) {
                *export = Export::Imported(import.clone());
            } else if !scopes.is_global(local) {
                linkage.exported_as.entry(local.to_id()).or_default().push(name.clone());
            }
        }
        (linkage, body)
    }

    /// `exports.a = variable, exports.b = variable`, if the variable is exported.
    pub(super) fn publish(&self, variable: &Id, scopes: Scopes) -> Option<Expr> {
        let names = self.exported_as.get(variable)?;
        sequence_of(names.iter().map(|name| {
            let value = Ident::from(variable.clone()).into();
            assign(member(scopes.global("exports"), name, DUMMY_SP), value)
        }))
    }

    fn dependency(&mut self, source: &Str) -> &mut Dependency {
        let specifier = source.value.to_string_lossy();
        let known = self.dependencies.iter().position(|known| known.specifier == specifier);
        let index = known.unwrap_or_else(|| {
            let stem = specifier.rsplit('/').next().unwrap_or_default();
            let name = format!("_{}", stem.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
            self.dependencies.push(Dependency {
                specifier: specifier.into_owned(),
                variable: Ident::new_private(name.into(), DUMMY_SP),
                uses: Uses::default(),
                exports_all: false,
                span: source.span,
            });
            self.dependencies.len() - 1
        });
        &mut self.dependencies[index]
    }

    fn add_import(&mut self, decl: &ImportDecl) {
        self.dependency(&decl.src);
        for specifier in &decl.specifiers {
            let name = match specifier {
                ImportSpecifier::Named(named) => {
                    Some(named.imported.as_ref().map_or_else(|| named.local.sym.clone(), text))
                }
                ImportSpecifier::Default(_) => Some("default".into()),
                ImportSpecifier::Namespace(_) => None,
            };
            let import = self.dependency(&decl.src).import(name);
            self.imports.insert(specifier.local().to_id(), import);
        }
    }

    /// Returns the declaration that the export holds.
    fn add_export(&mut self, export: ModuleDecl) -> Option<Stmt> {
        self.has_exports = true;
        let mut default = |name: Option<Ident>| {
            let local = name.unwrap_or_else(|| Ident::new_private("_default".into(), DUMMY_SP));
            self.exports.insert("default".into(), Export::Local(local.clone()));
            local
        };
        match export {
            ModuleDecl::ExportDefaultExpr(export) => {
                Some(declare(VarDeclKind::Var, default(None), *export.expr))
            }
            ModuleDecl::ExportDefaultDecl(export) => match export.decl {
                DefaultDecl::Class(value) => {
                    let ident = default(value.ident);
                    Some(ClassDecl { ident, declare: false, class: value.class }.into())
                }
                DefaultDecl::Fn(value) => {
                    let ident = default(value.ident);
                    Some(FnDecl { ident, declare: false, function: value.function }.into())
                }
                DefaultDecl::TsInterfaceDecl(_) => None,
            },
            ModuleDecl::ExportDecl(export) => {
                let locals: Vec<Ident> = match &export.decl {
                    Decl::Class(class) => vec![class.ident.clone()],
                    Decl::Fn(function) => vec![function.ident.clone()],
                    Decl::Var(variables) => find_pat_ids(&variables.decls),
                    _ => Vec::new(),
                };
                for local in locals {
                    self.exports.insert(local.sym.clone(), Export::Local(local));
                }
                Some(export.decl.into())
            }
            ModuleDecl::ExportNamed(export) => {
                self.add_export_list(&export);
                None
            }
            ModuleDecl::ExportAll(export) => {
                let dependency = self.dependency(&export.src);
                dependency.exports_all = true;
                dependency.uses.named = true;
                None
            }
            _ => None,
        }
    }

    fn add_export_list(&mut self, list: &NamedExport) {
        if let Some(source) = &list.src {
            self.dependency(source);
        }
        for specifier in &list.specifiers {
            let (name, original) = match specifier {
                ExportSpecifier::Named(named) => {
                    (text(named.exported.as_ref().unwrap_or(&named.orig)), Some(text(&named.orig)))
                }
                ExportSpecifier::Default(it) => (it.exported.sym.clone(), Some("default".into())),
                ExportSpecifier::Namespace(namespace) => (text(&namespace.name), None),
            };
            let export = match (&list.src, specifier.as_named().map(|named| &named.orig)) {
                (Some(source), _) => Export::Imported(self.dependency(source).import(original)),
                (None, Some(ModuleExportName::Ident(local))) => Export::Local(local.clone()),
                (None, _) => continue,
            };
            self.exports.insert(name, export);
        }
    }
}

fn text(name: &ModuleExportName) -> Atom {
    name.atom().into_owned()
}
