//! Each setting of a run is honoured under Bazel, or refused, or cannot change a verdict. The
//! patterns here name every field, so that a new setting does not compile until it is one of these.

use argus_config::{ArgusSettings, GlobalHooks, Project, Settings};
use argus_core::{engine::EngineKind, names};
use serde_json::Value;

use super::{layout::Layout, module_file, tracked::Run};
use crate::error::Error;

/// These reporters and processors only write what has happened. Any other may fail a run.
const ONLY_REPORTING: [&str; 12] = [
    "agent",
    "default",
    "github-actions",
    "summary",
    "jest-ctrf-json-reporter",
    "jest-html-reporter",
    "jest-html-reporters",
    "jest-junit",
    "jest-silent-reporter",
    "jest-sonar",
    "jest-sonar-reporter",
    "jest-teamcity",
];

/// What the targets are told, apart from the saved config.
pub(super) struct Honoured {
    pub(super) engine: Option<EngineKind>,
    /// Flags of `argus-test`.
    pub(super) test_args: Vec<String>,
    /// As JSON, or empty.
    pub(super) thresholds: String,
    pub(super) always_covers: bool,
    pub(super) may_have_no_tests: bool,
}

pub(super) fn honour(layout: &Layout, run: &Run) -> Result<Honoured, Error> {
    let Settings {
        verbose,
        randomize,
        pass_with_no_tests,
        collect_coverage,
        coverage_threshold,
        reporters,
        test_results_processor,
        argus,
        // `argus_project` has these as its `env`.
        env: _,
        // `check_project` looks at these.
        global_hooks: _,
        // Bazel has its own scheduling, caching, reports and exit codes.
        bail: _,
        max_workers: _,
        silent: _,
        coverage_directory: _,
        coverage_reporters: _,
        cache_directory: _,
        watch_path_ignore_patterns: _,
        test_failure_exit_code: _,
        test_location_in_results: _,
    } = &run.setup.workspace.settings;
    let ArgusSettings {
        hermes,
        engine,
        timeout,
        memory_limit,
        // The saved config follows from these.
        platform: _,
        babel_plugins: _,
        // Bazel has its own.
        concurrency: _,
        junit: _,
    } = argus;

    if hermes.is_some() && !module_file::names_own_vm(&layout.root)? {
        return Err(refusal(
            run,
            "`hermes` names a VM of this machine. Name that VM in MODULE.bazel too, with `hermes.binary` \
             or `hermes.archive` from @rules_argus//rules:extensions.bzl",
        ));
    }
    let listeners = reporters.iter().flatten().map(|(name, _)| ("reporters", name));
    for (key, name) in
        listeners.chain(test_results_processor.iter().map(|it| ("testResultsProcessor", it)))
    {
        if !ONLY_REPORTING.contains(&names::package_of(name).unwrap_or(name)) {
            let why = format!(
                "{name} in `{key}` may fail a run, and under Bazel nothing runs around all the tests. Have \
                 the config list it only when a variable such as CI is set, since `sync` sees none"
            );
            return Err(refusal(run, &why));
        }
    }

    let flags = [
        timeout.map(|milliseconds| format!("--timeout={milliseconds}")),
        memory_limit.map(|mebibytes| format!("--memory-limit={mebibytes}")),
        randomize.then(|| "--randomize".into()),
        verbose.then(|| "--verbose".into()),
    ];
    let thresholds = Some(coverage_threshold.clone()).filter(|it| !it.is_empty());
    Ok(Honoured {
        engine: *engine,
        test_args: flags.into_iter().flatten().collect(),
        thresholds: thresholds.map(|it| Value::from(it).to_string()).unwrap_or_default(),
        always_covers: *collect_coverage,
        may_have_no_tests: *pass_with_no_tests,
    })
}

pub(super) fn check_project(run: &Run, project: &Project, is_on_hermes: bool) -> Result<(), Error> {
    let Project {
        snapshot_resolver,
        global_hooks,
        // The saved config holds these, or says how to load them in an action.
        config: _,
        preprocessor: _,
        plan: _,
        resolver: _,
        metros: _,
        // Its files run under Jest if it needs Node.
        environment: _,
    } = project;
    if let Some(resolver) = snapshot_resolver {
        let why = format!(
            "`snapshotResolver` ({resolver}) needs Node, so it cannot run under Bazel. Move the snapshots \
             to `__snapshots__/<test file>.snap` and set the option to null"
        );
        return Err(refusal(run, &why));
    }
    // Jest runs them itself, around each of its files.
    for GlobalHooks { setup, teardown } in
        [global_hooks, &run.setup.workspace.settings.global_hooks]
    {
        for (key, module) in [("globalSetup", setup), ("globalTeardown", teardown)] {
            if let Some(module) = module.as_ref().filter(|_| is_on_hermes) {
                let why = format!(
                    "`{key}` ({module}) runs in Node around a whole run, and under Bazel each file runs \
                     alone. Set variables at the top of the config, which saves them; make generated \
                     files with a rule; and move a check into a test"
                );
                return Err(refusal(run, &why));
            }
        }
    }
    Ok(())
}

fn refusal(run: &Run, why: &str) -> Error {
    let place = if run.start.is_empty() { String::new() } else { format!("in {}: ", run.start) };
    Error::Usage(format!("{place}{why}. Nothing changed"))
}
