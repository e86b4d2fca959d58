//! The order of the passes.

use argus_core::{
    coverage::CoverageMap,
    engine::EngineKind,
    names,
    outline::Outline,
    syntax::{BareFields, Construct, Rewrite, SyntaxConfig},
};
use swc_core::{
    common::DUMMY_SP,
    ecma::{
        ast::{ModuleItem, Program, Script, Stmt},
        transforms::base::{
            fixer::{fixer, paren_remover},
            hygiene::{self, hygiene_with_config},
            resolver,
        },
        visit::VisitMutWith,
    },
};

use crate::{
    CoverageComments, Imports, Module, Options, TransformError,
    build::{Scopes, prepend},
    codegen::{find_spec, make_view_config},
    commonjs::{Strictness, to_commonjs},
    coverage::instrument,
    declarations::{Rules, check_declarations},
    dynamic_import::RejectImports,
    emit::emit,
    flow::Flow,
    guard::guarded,
    hoist_mocks::hoist_mocks,
    lower::{lower, require_helpers},
    mappings::{self, Origins},
    marks::{enclose_bodies, may_mark, number_marks},
    members::check_members,
    names::RestoreNames,
    node_globals::bind_node_globals,
    parameters::RestLength,
    parse::{Language, Parsed, parse},
    refusals::check_refusals,
    requests::Requests,
    shipped::{Job, import_spans, inline_constants},
    source::Source,
    strip::{drop_declared_globals, strip},
    survey::{Feature, Survey},
    test_api::TestApi,
    worklets::{find_worklets, make_worklets},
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
        let scopes = Scopes::new();
        // What Metro bundles depends on all that it does to the code.
        if syntax.shipped.is_some() {
            return Ok(link(source, syntax, None, scopes)?.imports);
        }
        let mut parsed = parse(source, syntax, source.text.contains("@jsx"))?;
        let mut survey = bind_names(&mut parsed, source, scopes);
        // Imports of types go, and JSX brings its runtime.
        strip(&mut parsed, source, &mut survey, scopes, syntax);
        let mut items = items_of(parsed.program);
        let requests = Requests::find(&items, &TestApi::new(&items, scopes), source, scopes).list;
        let uses_node_globals = bind_node_globals(&mut items, source, scopes);
        let is_aliased = syntax.applies(Rewrite::Aliases);
        Ok(Imports { requests, is_aliased, uses_node_globals, ..Imports::default() })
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
        // Metro makes a module strict if Babel has left it one.
        let is_strict =
            !syntax.sloppy_modules || syntax.shipped.as_ref().is_some_and(|it| it.import_support);
        Strictness { is_strict, this_is_undefined: !syntax.sloppy_modules }
    } else {
        Strictness {
            is_strict: syntax.applies(Rewrite::StrictScripts),
            this_is_undefined: syntax.applies(Rewrite::UndefinedThisInScripts),
        }
    }
}

fn parse_and_check(
    source: &Source,
    syntax: &SyntaxConfig,
    is_counted: bool,
) -> Result<Parsed, TransformError> {
    let parsed = parse(source, syntax, is_counted || source.text.contains("@jsx"))?;
    let rules = Rules {
        is_module: parsed.program.is_module() || syntax.refuses(Construct::SloppyCode),
        is_typescript: parsed.language.is_typescript(),
    };
    check_declarations(&parsed.program, rules);
    check_members(&parsed.program);
    Ok(parsed)
}

/// A module as CommonJS, before its syntax is lowered.
struct Linked {
    body: Vec<Stmt>,
    imports: Imports,
    survey: Survey,
    syntax: SyntaxConfig,
    coverage: Option<CoverageMap>,
}

/// `counted` is given if coverage is.
fn link(
    source: &Source,
    project: &SyntaxConfig,
    counted: Option<(&Origins, CoverageComments)>,
    scopes: Scopes,
) -> Result<Linked, TransformError> {
    let mut parsed = parse_and_check(source, project, counted.is_some())?;
    let metro = project.shipped.as_ref();
    let job = metro.map(|metro| Job { metro, syntax: project, source, scopes });
    let (refusals, app_refusal) = match job {
        Some(job) => (job.refused_by_babel(&parsed), None),
        None => (Vec::new(), check_refusals(&parsed, project, source, scopes)?),
    };
    if job.is_some() || project.worklets.is_some() {
        drop_declared_globals(&mut parsed.program);
    }
    let mut survey = bind_names(&mut parsed, source, scopes);
    let syntax = syntax_of(&parsed, &survey, project);
    let worklets = project.worklets.as_ref().map(|it| (it, find_worklets(&parsed, it, &survey)));
    let spec = project.codegen.and_then(|it| find_spec(&parsed, source, it, counted.is_some()));
    let counted = counted
        .and_then(|(origins, comments)| instrument(&mut parsed, source, origins, comments, scopes));
    let (coverage, counters) = counted.unzip();
    strip(&mut parsed, source, &mut survey, scopes, &syntax);
    if let Some((rules, found)) = worklets {
        make_worklets(&mut parsed.program, &found, rules, source, scopes);
        survey.add(Feature::BlockScope);
    }
    if let Some(spec) = spec {
        make_view_config(&mut parsed.program, &spec, scopes);
        survey.add(Feature::BlockScope);
    }
    // Metro has an `import()` of its own.
    let rejects_imports = job.is_none() && syntax.applies(Rewrite::KeepDynamicImports);
    if rejects_imports && survey.has(Feature::ImportExpression) {
        parsed.program.visit_mut_with(&mut RejectImports { scopes });
    }

    let strictness = strictness_of(&parsed.program, &syntax);
    let mut items = items_of(parsed.program);
    let api = TestApi::new(&items, scopes);
    let mut imports = Imports::default();
    match job {
        Some(job) => inline_constants(&mut items, job),
        None => imports.requests = Requests::find(&items, &api, source, scopes).list,
    }
    let import_spans = import_spans(&items);
    // The refusal tells a tool from the app by whether it was given those globals.
    let uses_node_globals = bind_node_globals(&mut items, source, scopes) || app_refusal.is_some();
    let may_hoist = source.mentions(&["mock", "hoisted"]);
    let hoisted = if may_hoist {
        hoist_mocks(
            &mut items,
            &api,
            &mut survey,
            scopes,
            !syntax.applies(Rewrite::HoistMocksAlone),
        )
    } else {
        Vec::new()
    };
    let mut body = to_commonjs(items, hoisted, strictness, &survey, scopes, metro);
    if let Some(job) = job {
        imports = job.finish(&mut body, &import_spans, refusals);
    }
    prepend(&mut body, app_refusal.into_iter().chain(counters));
    let is_aliased = syntax.applies(Rewrite::Aliases);
    let imports = Imports { is_aliased, uses_node_globals, ..imports };
    Ok(Linked { body, imports, survey, syntax, coverage })
}

fn run(source: &Source, options: &Options) -> Result<Module, TransformError> {
    let origins = Origins::new(options.input_map)?;
    let scopes = Scopes::new();
    let Linked { body, mut imports, survey, syntax, coverage } = link(
        source,
        options.syntax,
        options.coverage.then_some((&origins, options.comments)),
        scopes,
    )?;
    let options = &Options { syntax: &syntax, ..*options };
    let mut program = Program::Script(Script { span: DUMMY_SP, body, shebang: None });
    lower(&mut program, &survey, scopes, options);
    if let Program::Script(script) = &mut program {
        prepend(&mut script.body, require_helpers(&mut imports.requests, options.syntax, scopes));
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
    let is_marked = options.marks_functions && may_mark(source);
    if is_marked {
        enclose_bodies(&mut program);
    }
    program.mutate(fixer(None));

    let (code, tokens) = emit(&program, source);
    let (code, outline) = if is_marked { number_marks(&code) } else { (code, Outline::default()) };
    let mappings = mappings::encode(&tokens, source, &origins);
    Ok(Module { code, mappings, imports, coverage, outline })
}
