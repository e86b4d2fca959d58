//! Stands in for React Native's codegen plugin, which makes a view config of a component's types.
//!
//! The plugin refuses many types, and so fails the file. This pass takes only what the plugin is
//! known to take, and leaves all else to Babel.

mod events;
mod props;
mod spec;
mod types;
mod view_config;

use swc_core::{
    common::Spanned,
    ecma::ast::{
        CallExpr, Decl, ExportSpecifier, Expr, ModuleDecl, ModuleExportName, ModuleItem, Program,
    },
};
pub(crate) use view_config::make_view_config;

use crate::{guard::leave_to_babel, parse::Parsed, source::Source};
use spec::Spec;

const MAKES_COMPONENT: &str = "codegenNativeComponent";
const MAKES_COMMANDS: &str = "codegenNativeCommands";
/// The plugin keeps this export for the commands, in any file.
const COMMANDS: &str = "Commands";

/// `release` is the minor of React Native. `None` is a file that the plugin leaves as it is.
pub(crate) fn find_spec(
    parsed: &Parsed,
    source: &Source,
    release: u32,
    is_counted: bool,
) -> Option<Spec> {
    let Program::Module(module) = &parsed.program else { return None };
    let (mut component, mut commands) = (None, None);
    for export in module.body.iter().filter_map(ModuleItem::as_module_decl) {
        let is_understood = match export {
            ModuleDecl::ExportDefaultExpr(it) => {
                component = call_of(without_cast(&it.expr), MAKES_COMPONENT);
                // Without `@flow`, the type argument is read as two comparisons.
                !it.expr.is_bin() || !source.mentions(&[MAKES_COMPONENT])
            }
            ModuleDecl::ExportDecl(it) => match first_variable(&it.decl) {
                Some((COMMANDS, value)) => {
                    commands = value.and_then(|it| call_of(it, MAKES_COMMANDS));
                    // Some releases do not know the call behind a counter.
                    commands.is_some() && !is_counted
                }
                Some((_, Some(value))) => call_of(without_cast(value), MAKES_COMMANDS).is_none(),
                _ => true,
            },
            ModuleDecl::ExportNamed(it) => !it.specifiers.iter().any(names_commands),
            _ => true,
        };
        if !is_understood {
            leave_to_babel(export.span(), "this export");
        }
    }
    let component = component?;
    let spec = types::Types::of(module, parsed.language, source, release)
        .and_then(|types| Spec::read(&types, component, commands))
        .filter(|_| !is_counted);
    if spec.is_none() {
        leave_to_babel(component.span, "this native component");
    }
    spec
}

/// A pattern has the empty name.
fn first_variable(decl: &Decl) -> Option<(&str, Option<&Expr>)> {
    let variable = decl.as_var()?.decls.first()?;
    Some((variable.name.as_ident().map_or("", |it| &it.sym), variable.init.as_deref()))
}

fn names_commands(specifier: &ExportSpecifier) -> bool {
    let local = specifier.as_named().map(|it| &it.orig);
    matches!(local, Some(ModuleExportName::Ident(name)) if name.sym == COMMANDS)
}

fn without_cast(expr: &Expr) -> &Expr {
    match expr.unwrap_parens() {
        Expr::TsAs(cast) => cast.expr.unwrap_parens(),
        other => other,
    }
}

fn call_of<'a>(expr: &'a Expr, function: &str) -> Option<&'a CallExpr> {
    let call = expr.unwrap_parens().as_call()?;
    (call.callee.as_expr()?.as_ident()?.sym == function).then_some(call)
}
