//! Turns an ES module into CommonJS of the shape that Babel gives it, which tests depend on: an
//! export is a plain property that `jest.spyOn` can replace, and each use of an import reads it.

mod bindings;
mod copies;
mod linkage;

use argus_core::syntax::Shipped;
use swc_core::{
    common::DUMMY_SP,
    ecma::{
        ast::{
            ArrowExpr, ArrowFunctionBody, Decl, Expr, FunctionBody, Id, ModuleItem, Stmt, VarDecl,
            VarDeclKind,
        },
        utils::find_pat_ids,
        visit::VisitMutWith,
    },
};

pub(crate) use self::bindings::dynamic_import;
use self::{
    bindings::Bindings,
    copies::copy_bindings,
    linkage::{Dependency, ES_MODULE, Export, Linkage},
};
use crate::{
    build::{self, Scopes, declare, directive_count, helper, member, statement, string},
    requests::source_of,
    survey::{Feature, Survey},
    test_api::is_api_module,
};

const EXPORT_ALL: &str = "Object.keys($0).forEach(function (_key) {
    if (_key !== 'default' && !Object.prototype.hasOwnProperty.call(exports, _key))
        Object.defineProperty(exports, _key, {
            enumerable: true, configurable: true, get: function () { return $0[_key]; },
        });
})";

const EXPORT_GETTER: &str = "Object.defineProperty(exports, $0, {
    enumerable: true, configurable: true, get: function () { return $1; },
})";

const IMPORT_META: &str = "{
    get url() { return module.filename && 'file://' + encodeURI(module.filename); },
    get filename() { return module.filename; },
    get dirname() { return module.path; },
    get env() { return process.env; },
}";

/// The parameters of the function that a module's code is the body of.
const WRAPPER_PARAMETERS: [&str; 4] = ["module", "exports", "require", "jest"];

/// Which of an ES module's rules the code follows when it runs.
#[derive(Clone, Copy)]
pub(crate) struct Strictness {
    pub is_strict: bool,
    pub this_is_undefined: bool,
}

/// `hoisted` runs before the imports.
pub(crate) fn to_commonjs(
    mut items: Vec<ModuleItem>,
    mut hoisted: Vec<Stmt>,
    strictness: Strictness,
    survey: &Survey,
    scopes: Scopes,
    shipped: Option<&Shipped>,
) -> Vec<Stmt> {
    if shipped.is_some() {
        // Babel imports the JSX runtime last, and so after any polyfill.
        items.sort_by_key(|item| {
            item.as_module_decl().and_then(source_of).is_some_and(|it| it.span.is_dummy())
        });
    }
    if shipped.is_some_and(Shipped::copies_imports) {
        items = copy_bindings(items, scopes).into_iter().map(ModuleItem::Stmt).collect();
    }
    let (mut linkage, mut body) = Linkage::extract(items, scopes);
    // Only inlining can tell a getter from an assignment, which tests can replace more easily.
    let uses_getters = shipped.is_some_and(|it| it.has_live_exports() && it.inline_requires);
    if uses_getters {
        linkage.exported_as.clear();
    }
    let mut output: Vec<_> = body.drain(..directive_count(&body)).collect();
    if strictness.is_strict {
        output.insert(0, statement(string("use strict")));
    }
    let mut bindings = Bindings::new(&linkage, survey, scopes, strictness.this_is_undefined);
    bindings.keeps_import_expressions = shipped.is_some();
    if strictness.this_is_undefined
        || linkage.has_exports
        || !linkage.imports.is_empty()
        || survey.has(Feature::ImportExpression)
        || !survey.constants.is_disjoint(&survey.assigned)
    {
        hoisted.visit_mut_with(&mut bindings);
        body.visit_mut_with(&mut bindings);
    }

    let mut code = Vec::new();
    if let Some(meta) = bindings.import_meta {
        code.push(declare(VarDeclKind::Var, meta, scopes.expr(IMPORT_META, &[])));
    }
    announce_exports(&linkage, &body, uses_getters, scopes, &mut code);
    let (api, others): (Vec<_>, Vec<_>) =
        linkage.dependencies.iter().partition(|dependency| is_api_module(&dependency.specifier));
    code.extend(api.into_iter().flat_map(|dependency| load(dependency, scopes)));
    publish_declarations(hoisted, &linkage, scopes, &mut code);
    code.extend(others.into_iter().flat_map(|dependency| load(dependency, scopes)));
    publish_declarations(body, &linkage, scopes, &mut code);

    if survey.has(Feature::TopLevelAwait) && shipped.is_none() {
        let body = ArrowFunctionBody::FunctionBody(FunctionBody { span: DUMMY_SP, stmts: code });
        let run = ArrowExpr { body: body.into(), is_async: true, ..ArrowExpr::default() };
        output.push(scopes.stmt("module.awaitTopLevel($0())", &[run.into()]));
    } else {
        output.append(&mut code);
    }
    output
}

/// Creates every export before anything is loaded, so that a cycle finds the functions.
fn announce_exports(
    linkage: &Linkage,
    body: &[Stmt],
    uses_getters: bool,
    scopes: Scopes,
    code: &mut Vec<Stmt>,
) {
    if !linkage.has_exports {
        return;
    }
    code.push(scopes.stmt(ES_MODULE, &[]));
    let functions: std::collections::HashSet<Id> =
        body.iter().filter_map(|stmt| Some(stmt.as_decl()?.as_fn_decl()?.ident.to_id())).collect();
    for (name, export) in &linkage.exports {
        let value = match export {
            Export::Imported(import) => {
                code.push(scopes.stmt(EXPORT_GETTER, &[string(name), import.read(DUMMY_SP)]));
                continue;
            }
            Export::Local(local) if functions.contains(&local.to_id()) => local.clone().into(),
            Export::Local(local) if uses_getters => {
                code.push(scopes.stmt(EXPORT_GETTER, &[string(name), local.clone().into()]));
                continue;
            }
            Export::Local(_) => *Expr::undefined(DUMMY_SP),
        };
        let target = member(scopes.global("exports"), name, DUMMY_SP);
        code.push(statement(build::assign(target, value)));
    }
}

fn load(dependency: &Dependency, scopes: Scopes) -> Vec<Stmt> {
    let Dependency { variable, uses, .. } = dependency;
    let required = dependency.require(scopes);
    let variables = [Expr::from(variable.clone())];
    let var = |value| declare(VarDeclKind::Var, variable.clone(), value);
    let mut code = if uses.namespace || uses.default && uses.named {
        vec![var(scopes.expr("$0($1)", &[helper("_interop_require_wildcard"), required]))]
    } else if uses.default {
        let wrapped = scopes.expr("$0 && $0.__esModule ? $0 : { default: $0 }", &variables);
        vec![var(required), var(wrapped)]
    } else if uses.named {
        vec![var(required)]
    } else {
        vec![statement(required)]
    };
    if dependency.exports_all {
        code.push(scopes.stmt(EXPORT_ALL, &variables));
    }
    code
}

/// Follows each exported declaration with the assignment to `exports`. Assigning in the
/// initialiser would take a function's name away.
fn publish_declarations(stmts: Vec<Stmt>, linkage: &Linkage, scopes: Scopes, code: &mut Vec<Stmt>) {
    let publish = |id: &Id| linkage.publish(id, scopes).map(statement);
    for stmt in stmts {
        match stmt {
            Stmt::Empty(_) => {}
            Stmt::Decl(Decl::Var(mut decl)) => {
                for mut variable in std::mem::take(&mut decl.decls) {
                    // As a `var`, `let module;` would keep the value of the wrapper's parameter.
                    // Any other variable keeps what a hoisted mock factory has stored in it.
                    let name = variable.name.as_ident().map_or("", |name| &name.sym);
                    if decl.kind == VarDeclKind::Let && WRAPPER_PARAMETERS.contains(&name) {
                        variable.init.get_or_insert_with(|| Expr::undefined(DUMMY_SP));
                    }
                    let ids: Vec<Id> = find_pat_ids(&variable.name);
                    code.push(VarDecl { decls: vec![variable], ..*decl }.into());
                    code.extend(ids.iter().filter_map(publish));
                }
            }
            Stmt::Decl(Decl::Class(ref class)) => {
                let published = publish(&class.ident.to_id());
                code.push(stmt);
                code.extend(published);
            }
            _ => code.push(stmt),
        }
    }
}
