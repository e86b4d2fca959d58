//! Lists what an `export` statement names.

use swc_core::{
    atoms::Atom,
    common::Span,
    ecma::{
        ast::{Decl, DefaultDecl, ExportSpecifier, Ident, ModuleDecl, ModuleExportName},
        utils::find_pat_ids,
    },
};

/// The names under which a statement exports values.
pub(crate) fn exported_values(export: &ModuleDecl) -> Vec<(Atom, Span)> {
    let of_ident = |name: &Ident| (name.sym.clone(), name.span);
    match export {
        ModuleDecl::ExportDecl(export) => match &export.decl {
            Decl::Class(class) if !class.declare => vec![of_ident(&class.ident)],
            Decl::Fn(it) if it.function.body.is_some() => vec![of_ident(&it.ident)],
            Decl::Var(variables) if !variables.declare => {
                find_pat_ids::<_, Ident>(&variables.decls).iter().map(of_ident).collect()
            }
            _ => Vec::new(),
        },
        ModuleDecl::ExportDefaultExpr(export) => vec![("default".into(), export.span)],
        ModuleDecl::ExportDefaultDecl(export) => match &export.decl {
            DefaultDecl::Fn(it) if it.function.body.is_none() => Vec::new(),
            DefaultDecl::TsInterfaceDecl(_) => Vec::new(),
            _ => vec![("default".into(), export.span)],
        },
        ModuleDecl::ExportNamed(list) if !list.type_only => {
            let name_of = |specifier: &ExportSpecifier| match specifier {
                ExportSpecifier::Named(named) if named.is_type_only => None,
                ExportSpecifier::Named(named) => {
                    let name = named.exported.as_ref().unwrap_or(&named.orig);
                    Some((name.atom().into_owned(), named.span))
                }
                ExportSpecifier::Default(it) => Some(of_ident(&it.exported)),
                ExportSpecifier::Namespace(it) => Some((it.name.atom().into_owned(), it.span)),
            };
            list.specifiers.iter().filter_map(name_of).collect()
        }
        _ => Vec::new(),
    }
}

/// The variables in `export { a, b }`.
pub(crate) fn exported_locals(export: &ModuleDecl) -> impl Iterator<Item = &Ident> {
    let list = export.as_export_named().filter(|list| list.src.is_none() && !list.type_only);
    let specifiers = list.into_iter().flat_map(|list| &list.specifiers);
    specifiers.filter_map(ExportSpecifier::as_named).filter_map(|named| match &named.orig {
        ModuleExportName::Ident(local) if !named.is_type_only => Some(local),
        _ => None,
    })
}
