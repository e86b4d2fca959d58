//! Rewrites the syntax that an engine refuses or gets wrong, or that the project's Babel rewrites.

use argus_core::{
    engine::EngineKind,
    syntax::{Rewrite, SyntaxConfig},
};
use swc_core::{
    common::util::take::Take,
    ecma::{
        ast::{Module, ModuleDecl, ModuleItem, Program, Stmt, VarDeclKind},
        transforms::{
            base::helpers::inject_helpers,
            compat::{es2015, es2017, es2022},
            proposal::explicit_resource_management::explicit_resource_management,
        },
        visit::{VisitMut, VisitMutWith},
    },
};
use swc_ecma_transformer::{RegExpOptions, regexp_pass};

use crate::{
    Options, Request,
    build::{Scopes, declare, string},
    error_prototypes::ErrorPrototypes,
    leftovers::{Leftovers, PrivateChains},
    names::{NameClasses, NameFields},
    object_spread::SpreadToAssign,
    object_super::ObjectSuper,
    parameters::AsyncArrowParameters,
    survey::{Feature, Survey},
};

pub(crate) fn lower(program: &mut Program, survey: &Survey, scopes: Scopes, options: &Options) {
    let syntax = options.syntax;
    let is_legacy = options.engine == EngineKind::Legacy;
    let lowers_classes = is_legacy || syntax.applies(Rewrite::ClassesToFunctions);
    let assigns_fields = syntax.assign_class_fields;
    if survey.has(Feature::Using) {
        program.mutate(explicit_resource_management());
    }
    if survey.has(Feature::ModernRegex) {
        let mut lowered = RegExpOptions::default();
        // Hermes 0.12 lacks these, and stands in for releases that have them.
        lowered.named_capturing_groups_regex = is_legacy;
        lowered.unicode_property_regex = is_legacy;
        // No Hermes has these. If Babel would leave them in, only tooling gets to run the result.
        lowered.duplicate_named_capturing_groups_regex = true;
        lowered.unicode_sets_regex = true;
        lowered.regexp_modifiers = true;
        program.mutate(regexp_pass(lowered));
    }
    if survey.has(Feature::ObjectSuper) {
        program.visit_mut_with(&mut ObjectSuper::new(scopes));
    }
    if survey.has(Feature::SpreadBesideAccessor) && syntax.applies(Rewrite::SpreadToAssign) {
        program.visit_mut_with(&mut SpreadToAssign { scopes });
    }
    if survey.has(Feature::Async) {
        program.visit_mut_with(&mut AsyncArrowParameters { scopes });
    }
    if survey.has(Feature::ClassState)
        || survey.has(Feature::ClassField) && (lowers_classes || assigns_fields)
    {
        let fields = es2022::class_properties::Config {
            private_as_properties: assigns_fields,
            set_public_fields: assigns_fields,
            ..Default::default()
        };
        program.visit_mut_with(&mut NameClasses);
        // Where Babel lowers fields too, their functions lose their names.
        if !assigns_fields && !syntax.applies(Rewrite::ClassesToFunctions) {
            program.visit_mut_with(&mut NameFields);
        }
        if assigns_fields {
            program.visit_mut_with(&mut PrivateChains);
        }
        program.mutate(es2022::static_blocks());
        program.mutate(es2022::private_in_object());
        program.mutate(es2022::class_properties(fields, scopes.unresolved));
    }
    if survey.has(Feature::Async) {
        let config = es2017::async_to_generator::Config::default();
        program.mutate(es2017::async_to_generator(config, scopes.unresolved));
    }
    // Hermes 0.12 ignores a function's `Symbol.hasInstance`. Legacy has honoured it since 2024.
    if is_legacy {
        program.mutate(es2015::instance_of());
        program.visit_mut_with(&mut ErrorPrototypes(scopes));
    }
    if lowers_classes && survey.has(Feature::Class) {
        program.mutate(es2015::classes(es2015::classes::Config::default()));
    }

    let has_blocks = survey.has(Feature::BlockScope) || survey.has(Feature::Async);
    if has_blocks || survey.has(Feature::With) || survey.has(Feature::ModernRegex) {
        let sloppy_classes = syntax.applies(Rewrite::SloppyClasses);
        program.visit_mut_with(&mut Leftovers::new(scopes, sloppy_classes));
    }
    // Legacy Hermes makes no difference between a method and a function.
    if !is_legacy && syntax.applies(Rewrite::MethodsToFunctions) {
        program.mutate(es2015::shorthand());
    }
    if syntax.applies(Rewrite::ArrowsToFunctions) {
        program.mutate(es2015::arrow(scopes.unresolved));
    }
    if has_blocks {
        program.mutate(es2015::block_scoped_functions());
        program.mutate(es2015::block_scoping(scopes.unresolved));
    }
}

const ASYNC_HELPER: &str = "@swc/helpers/_/_async_to_generator";
/// Argus's own, by way of `framework-js/linking.json`. It ignores a replaced global `Promise`.
const NATIVE_ASYNC_HELPER: &str = "@swc/helpers/_/_native_async";

/// The statements that load the helpers that any pass has used.
pub(crate) fn require_helpers(
    requests: &mut Vec<Request>,
    syntax: &SyntaxConfig,
    scopes: Scopes,
) -> Vec<Stmt> {
    // swc tells which helpers are in use only by importing them.
    let mut imports = Module::dummy();
    inject_helpers(scopes.unresolved).visit_mut_module(&mut imports);
    let require = |item: ModuleItem| {
        let ModuleItem::ModuleDecl(ModuleDecl::Import(import)) = item else { return None };
        let specifier = match import.src.value.as_str()? {
            ASYNC_HELPER if !syntax.applies(Rewrite::AsyncToFunctions) => NATIVE_ASYNC_HELPER,
            other => other,
        };
        requests.push(Request { specifier: specifier.into(), ..Request::default() });
        let value = scopes.expr("require($0)._", &[string(specifier)]);
        Some(declare(VarDeclKind::Var, import.specifiers[0].local().clone(), value))
    };
    imports.body.into_iter().filter_map(require).collect()
}
