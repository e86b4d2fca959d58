//! Turns TypeScript, Flow, decorators and JSX into standard JavaScript.

use argus_core::syntax::{BareFields, Rewrite, SyntaxConfig};
use swc_core::{
    common::{FileName, SourceMap, sync::Lrc},
    ecma::{
        ast::{ClassMember, Decl, ImportSpecifier, ModuleDecl, ModuleItem, Program, Stmt},
        transforms::{proposal::decorators, react, typescript},
        visit::{VisitMut, VisitMutWith, noop_visit_mut_type},
    },
};

use crate::{
    build::Scopes,
    parse::{Language, Parsed},
    source::Source,
    survey::{Feature, Survey},
};

pub(crate) fn strip(
    parsed: &mut Parsed,
    source: &Source,
    survey: &mut Survey,
    scopes: Scopes,
    syntax: &SyntaxConfig,
) {
    let Parsed { program, language, comments } = parsed;
    let is_flow = *language == Language::Flow;
    let drops_bare_fields = match syntax.bare_fields {
        None => syntax.assign_class_fields,
        Some(BareFields::Kept) => false,
        Some(BareFields::DroppedInTypeScript) => language.is_typescript(),
        Some(BareFields::Dropped) => true,
    };
    if survey.has(Feature::ClassField) && (drops_bare_fields || is_flow) {
        program.visit_mut_with(&mut DropBareFields { untyped_too: drops_bare_fields });
    }
    if survey.has(Feature::Decorator) {
        program.mutate(decorators::decorators(decorators::Config {
            legacy: true,
            emit_metadata: false,
            use_define_for_class_fields: !syntax.assign_class_fields,
        }));
    }
    // JSX goes first, so that the imports that it uses are not taken for types.
    if survey.has(Feature::Jsx) {
        let options = react::Options {
            runtime: Some(if syntax.classic_jsx {
                react::Runtime::Classic
            } else {
                react::Runtime::Automatic
            }),
            import_source: syntax.jsx_import_source.as_deref().map(Into::into),
            throw_if_namespace: Some(false),
            ..react::Options::default()
        };
        // swc parses pragmas as further files, whose positions must lie beyond this one's.
        let files = Lrc::new(SourceMap::default());
        files.new_source_file(FileName::Anon.into(), source.text.to_owned());
        let comments = Some(&*comments);
        program.mutate(react::jsx(files, comments, options, scopes.top_level, scopes.unresolved));
        survey.add(Feature::BlockScope);
    }
    if *language != Language::JavaScript {
        if is_flow {
            drop_type_imports(program);
        }
        let config = typescript::Config {
            flow_syntax: is_flow,
            // Only TypeScript drops an import because nothing uses it.
            verbatim_module_syntax: is_flow || syntax.applies(Rewrite::KeepUnusedImports),
            native_class_properties: syntax.applies(Rewrite::FieldsBeforeParameterProperties),
            // A worklet captures an enum, so its members may not be inlined.
            ts_enum_is_mutable: syntax.worklets.is_some(),
            ..typescript::Config::default()
        };
        program.mutate(typescript::typescript(config, scopes.unresolved, scopes.top_level));
        survey.add(Feature::BlockScope);
        // swc moves initialisers behind parameter properties, and leaves bare fields for them all.
        if drops_bare_fields && survey.has(Feature::ParameterProperty) {
            program.visit_mut_with(&mut DropBareFields { untyped_too: true });
        }
    }
}

/// swc would take the `__DEV__` of `declare const __DEV__` for a variable of the module.
pub(crate) fn drop_declared_globals(program: &mut Program) {
    let is_declared = |stmt: &Stmt| match stmt {
        Stmt::Decl(Decl::Var(variables)) => variables.declare,
        Stmt::Decl(Decl::Fn(function)) => function.declare,
        _ => false,
    };
    match program {
        Program::Module(it) => it.body.retain(|item| !item.as_stmt().is_some_and(is_declared)),
        Program::Script(it) => it.body.retain(|stmt| !is_declared(stmt)),
    }
}

/// `import { type T } from 'x'` does not load `x`.
fn drop_type_imports(program: &mut Program) {
    let Program::Module(module) = program else { return };
    let is_type = |name: &ImportSpecifier| name.as_named().is_some_and(|name| name.is_type_only);
    module.body.retain(|item| match item {
        ModuleItem::ModuleDecl(ModuleDecl::Import(import)) => {
            import.specifiers.is_empty() || !import.specifiers.iter().all(is_type)
        }
        _ => true,
    });
}

/// To Babel, a field without a value only declares a type.
struct DropBareFields {
    untyped_too: bool,
}

impl VisitMut for DropBareFields {
    noop_visit_mut_type!();

    fn visit_mut_class_members(&mut self, members: &mut Vec<ClassMember>) {
        members.retain(|member| {
            !member.as_class_prop().is_some_and(|field| {
                field.value.is_none()
                    && field.decorators.is_empty()
                    && (self.untyped_too || field.type_ann.is_some())
            })
        });
        members.visit_mut_children_with(self);
    }
}
