//! Imports and exports as Metro's own plugin compiles them: an import is copied into a variable,
//! and the exports are assigned when the module's code has run.

use swc_core::{
    common::DUMMY_SP,
    ecma::ast::{Expr, Ident, ModuleItem, Stmt, VarDeclKind},
};

use super::linkage::{ES_MODULE, Export, Import, Linkage};
use crate::build::{Scopes, assign, declare, helper, member, prepend, statement};

const EXPORT_ALL: &str = "(function (_all) {
    for (var _key in _all) if (_key !== 'default' && _key !== '__esModule') exports[_key] = _all[_key];
})($0)";

pub(super) fn copy_bindings(items: Vec<ModuleItem>, scopes: Scopes) -> Vec<Stmt> {
    let [mut first, mut body, mut last] = <[Vec<Stmt>; 3]>::default();
    let mut has_exports = false;
    let var = |name: Ident, value| declare(VarDeclKind::Var, name, value);
    for item in items {
        let (linkage, stmts) = Linkage::extract(vec![item], scopes);
        body.extend(stmts);
        has_exports |= linkage.has_exports;
        let module = || linkage.dependencies[0].require(scopes);
        let read = |import: &Import| -> Expr {
            let helped = |name| scopes.expr("$0($1)", &[helper(name), module()]);
            match &import.name {
                None => helped("_interop_require_wildcard"),
                Some(name) if name == "default" => {
                    member(helped("_interop_require_default"), name, DUMMY_SP).into()
                }
                Some(name) => member(module(), name, DUMMY_SP).into(),
            }
        };
        let mut imports: Vec<_> = linkage.imports.iter().collect();
        imports.sort_by_key(|(name, _)| &name.0);
        first.extend(imports.iter().map(|(name, it)| var((*name).clone().into(), read(it))));
        for (name, export) in &linkage.exports {
            let local = match export {
                Export::Local(local) => local.clone(),
                Export::Imported(import) => {
                    let local = Ident::new_private("_export".into(), DUMMY_SP);
                    first.push(var(local.clone(), read(import)));
                    local
                }
            };
            let target = member(scopes.global("exports"), name, DUMMY_SP);
            last.push(statement(assign(target, local.into())));
        }
        match linkage.dependencies.first() {
            Some(it) if it.exports_all => first.push(scopes.stmt(EXPORT_ALL, &[module()])),
            Some(_) if imports.is_empty() && !linkage.has_exports => {
                first.push(statement(module()));
            }
            _ => {}
        }
    }
    if has_exports {
        first.insert(0, scopes.stmt(ES_MODULE, &[]));
    }
    prepend(&mut body, first);
    [body, last].concat()
}
