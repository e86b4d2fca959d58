//! The order of the passes.

use argus_core::config::SyntaxConfig;
use swc_core::{
    common::DUMMY_SP,
    ecma::{
        ast::{ModuleItem, Program, Script},
        transforms::base::{
            fixer::{fixer, paren_remover},
            hygiene::{self, hygiene_with_config},
            resolver,
        },
        visit::VisitMutWith,
    },
};

use crate::{
    Module, Options, TransformError,
    build::{Scopes, prepend},
    commonjs::to_commonjs,
    coverage::instrument,
    emit::emit,
    flow::Flow,
    guard::guarded,
    hoist_mocks::hoist_mocks,
    lower::{lower, require_helpers},
    mappings::{self, Origins},
    names::RestoreNames,
    node_globals::bind_node_globals,
    parse::{Language, parse},
    requests::Requests,
    source::Source,
    strip::strip,
    survey::Survey,
    test_api::TestApi,
};

/// The extension of `name` chooses between TypeScript and JavaScript with Flow. Coverage is
/// counted under `name`.
pub fn transform(name: &str, source: &str, options: &Options) -> Result<Module, TransformError> {
    // This moves no token to another line or column, and swc keeps CRLF in JSX attributes.
    guarded(name, &source.replace("\r\n", "\n"), |source| run(source, options))
}

fn syntax_of(language: Language, project: &SyntaxConfig) -> SyntaxConfig {
    let mut syntax = project.clone();
    syntax.assign_class_fields |= project.assign_typescript_fields
        && matches!(language, Language::TypeScript | Language::Tsx);
    syntax
}

fn run(source: &Source, options: &Options) -> Result<Module, TransformError> {
    let origins = Origins::new(options.input_map)?;
    let mut parsed = parse(source, options.coverage || source.text.contains("@jsx"))?;
    let syntax = syntax_of(parsed.language, options.syntax);
    let options = &Options { syntax: &syntax, ..*options };
    let scopes = Scopes::new();
    if parsed.language == Language::Flow && source.mentions(&["enum", "match"]) {
        parsed.program.visit_mut_with(&mut Flow { source, scopes });
    }
    let has_types = parsed.language != Language::JavaScript;
    parsed.program.mutate(resolver(scopes.unresolved, scopes.top_level, has_types));
    parsed.program.mutate(paren_remover(None));
    let mut survey = Survey::of(&parsed.program, source)?;
    let counted = options.coverage.then(|| instrument(&mut parsed, source, &origins, scopes));
    let (coverage, counters) = counted.flatten().unzip();
    strip(&mut parsed, source, &mut survey, scopes, options.syntax);

    let strict = parsed.program.is_module() && !options.syntax.sloppy_modules;
    let mut items = match parsed.program {
        Program::Module(module) => module.body,
        Program::Script(script) => script.body.into_iter().map(ModuleItem::Stmt).collect(),
    };
    let api = TestApi::new(&items, scopes);
    let mut requests = Requests::find(&items, &api, scopes);
    let node_globals = bind_node_globals(&mut items, source, scopes);
    let may_hoist = source.mentions(&["mock", "hoisted"]);
    let hoisted =
        if may_hoist { hoist_mocks(&mut items, &api, &mut survey, scopes) } else { Vec::new() };
    let body = to_commonjs(items, hoisted, strict, &survey, scopes);

    let mut program = Program::Script(Script { span: DUMMY_SP, body, shebang: None });
    lower(&mut program, &survey, scopes, options);
    if let Program::Script(script) = &mut program {
        prepend(&mut script.body, require_helpers(&mut requests, scopes));
        prepend(&mut script.body, counters);
    }
    program.mutate(hygiene_with_config(hygiene::Config {
        keep_class_names: true,
        top_level_mark: scopes.top_level,
        ignore_eval: true,
    }));
    program.visit_mut_with(&mut RestoreNames { source, scopes });
    program.mutate(fixer(None));

    let (code, tokens) = emit(&program, source);
    Ok(Module {
        code,
        mappings: mappings::encode(&tokens, source, &origins),
        requests: requests.list,
        uses_node_globals: node_globals.are_used,
        assigned_globals: node_globals.assigned,
        coverage,
    })
}
