//! The order of the passes.

use argus_core::{
    engine::EngineKind,
    names,
    syntax::{BareFields, Construct, Rewrite, SyntaxConfig},
};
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
    Imports, Module, Options, TransformError,
    build::{Scopes, prepend},
    commonjs::{Strictness, to_commonjs},
    coverage::instrument,
    declarations::{Rules, check_declarations},
    emit::emit,
    flow::Flow,
    guard::guarded,
    hoist_mocks::hoist_mocks,
    lower::{lower, require_helpers},
    mappings::{self, Origins},
    members::check_members,
    names::RestoreNames,
    node_globals::bind_node_globals,
    parameters::RestLength,
    parse::{Language, Parsed, parse},
    refusals::check_refusals,
    requests::Requests,
    source::Source,
    strip::strip,
    survey::{Feature, Survey},
    test_api::TestApi,
};

/// The extension of `name` chooses between TypeScript and JavaScript with Flow. Coverage is
/// counted under `name`.
pub fn transform(name: &str, source: &str, options: &Options) -> Result<Module, TransformError> {
    // This moves no token to another line or column, and swc keeps CRLF in JSX attributes.
    guarded(name, &source.replace("\r\n", "\n"), |source| run(source, options))
}

/// Finds what the file imports, in a fraction of the time that [`transform`] takes.
pub fn scan(name: &str, source: &str, syntax: &SyntaxConfig) -> Result<Imports, TransformError> {
    guarded(name, source, |source| {
        let mut parsed = parse(source, syntax, source.text.contains("@jsx"))?;
        let scopes = Scopes::new();
        let mut survey = bind_names(&mut parsed, source, scopes);
        // Imports of types go, and JSX brings its runtime.
        strip(&mut parsed, source, &mut survey, scopes, syntax);
        let mut items = items_of(parsed.program);
        let requests = Requests::find(&items, &TestApi::new(&items, scopes), source, scopes);
        Ok(imports(requests, bind_node_globals(&mut items, source, scopes)))
    })
}

fn bind_names(parsed: &mut Parsed, source: &Source, scopes: Scopes) -> Survey {
    if parsed.language == Language::Flow && source.mentions(&["enum", "match"]) {
        parsed.program.visit_mut_with(&mut Flow { source, scopes });
    }
    let has_types = parsed.language != Language::JavaScript;
    parsed.program.mutate(resolver(scopes.unresolved, scopes.top_level, has_types));
    parsed.program.mutate(paren_remover(None));
    Survey::of(&parsed.program)
}

fn items_of(program: Program) -> Vec<ModuleItem> {
    match program {
        Program::Module(module) => module.body,
        Program::Script(script) => script.body.into_iter().map(ModuleItem::Stmt).collect(),
    }
}

fn imports(requests: Requests, uses_node_globals: bool) -> Imports {
    Imports { requests: requests.list, uses_node_globals, ..Imports::default() }
}

/// The project's choices as they apply to this one file.
fn syntax_of(parsed: &Parsed, survey: &Survey, project: &SyntaxConfig) -> SyntaxConfig {
    let is_plain_commonjs = parsed.language == Language::JavaScript
        && parsed.program.is_script()
        && !survey.has(Feature::Jsx);
    if project.is_ignored_file && is_plain_commonjs {
        return SyntaxConfig { shipped: project.shipped.clone(), ..SyntaxConfig::default() };
    }
    let mut syntax = project.clone();
    if project.assign_typescript_fields && parsed.language.is_typescript() {
        syntax.assign_class_fields = true;
        syntax.bare_fields = Some(BareFields::Dropped);
    }
    syntax
}

fn strictness_of(program: &Program, syntax: &SyntaxConfig) -> Strictness {
    if program.is_module() {
        Strictness { is_strict: !syntax.sloppy_modules, this_is_undefined: !syntax.sloppy_modules }
    } else {
        Strictness {
            is_strict: syntax.applies(Rewrite::StrictScripts),
            this_is_undefined: syntax.applies(Rewrite::UndefinedThisInScripts),
        }
    }
}

fn parse_and_check(source: &Source, options: &Options) -> Result<Parsed, TransformError> {
    let syntax = options.syntax;
    let parsed = parse(source, syntax, options.coverage || source.text.contains("@jsx"))?;
    let rules = Rules {
        is_module: parsed.program.is_module() || syntax.refuses(Construct::SloppyCode),
        is_typescript: parsed.language.is_typescript(),
    };
    check_declarations(&parsed.program, rules);
    check_members(&parsed.program);
    Ok(parsed)
}

fn run(source: &Source, options: &Options) -> Result<Module, TransformError> {
    let origins = Origins::new(options.input_map)?;
    let mut parsed = parse_and_check(source, options)?;
    let scopes = Scopes::new();
    let app_refusal = check_refusals(&parsed, options.syntax, source, scopes)?;
    let mut survey = bind_names(&mut parsed, source, scopes);
    let syntax = syntax_of(&parsed, &survey, options.syntax);
    let options = &Options { syntax: &syntax, ..*options };
    let counted = options.coverage.then(|| instrument(&mut parsed, source, &origins, scopes));
    let (coverage, counters) = counted.flatten().unzip();
    strip(&mut parsed, source, &mut survey, scopes, options.syntax);

    let strictness = strictness_of(&parsed.program, options.syntax);
    let mut items = items_of(parsed.program);
    let api = TestApi::new(&items, scopes);
    let mut requests = Requests::find(&items, &api, source, scopes);
    let mut uses_node_globals = bind_node_globals(&mut items, source, scopes);
    // The refusal tells a tool from the app by whether it was given those globals.
    uses_node_globals |= app_refusal.is_some();
    let may_hoist = source.mentions(&["mock", "hoisted"]);
    let hoisted =
        if may_hoist { hoist_mocks(&mut items, &api, &mut survey, scopes) } else { Vec::new() };
    let body = to_commonjs(items, hoisted, strictness, &survey, scopes);

    let mut program = Program::Script(Script { span: DUMMY_SP, body, shebang: None });
    lower(&mut program, &survey, scopes, options);
    if let Program::Script(script) = &mut program {
        prepend(&mut script.body, require_helpers(&mut requests, options.syntax, scopes));
        prepend(&mut script.body, counters);
        prepend(&mut script.body, app_refusal);
    }
    program.mutate(hygiene_with_config(hygiene::Config {
        keep_class_names: true,
        top_level_mark: scopes.top_level,
        ignore_eval: true,
    }));
    program.visit_mut_with(&mut RestoreNames { source, scopes });
    // The framework must not call built-ins that a test can replace, and reads no such `length`.
    if options.engine == EngineKind::Legacy && !names::is_internal(source.name) {
        program.visit_mut_with(&mut RestLength { scopes });
    }
    program.mutate(fixer(None));

    let (code, tokens) = emit(&program, source);
    Ok(Module {
        code,
        mappings: mappings::encode(&tokens, source, &origins),
        imports: imports(requests, uses_node_globals),
        coverage,
    })
}
