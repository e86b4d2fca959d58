//! Describes a run to the project's Jest, and runs `globalSetup` there.

use std::{collections::BTreeSet, env};

use argus_config::GlobalHooks;
use argus_core::{
    pattern::ROOT_DIR,
    ports::{Cancel, Reporter, TestFile},
};
use argus_node::{
    Environments, Jest,
    protocol::{Hook, Invocation},
};

use crate::{args::SuiteArgs, choices::Choices, error::Error, setup::Setup, suite::Suite};

pub(crate) fn invocation(setup: &Setup, args: &SuiteArgs, choices: &Choices) -> Invocation {
    let describe = |argus_config::Project { config, .. }: &_| {
        (setup.root().join(&config.root_dir), config.display_name.clone())
    };
    Invocation {
        cwd: setup.origin.clone(),
        root: setup.root().to_owned(),
        config: args.project.config.clone(),
        root_dir: args.project.root_dir.as_ref().map(|folder| setup.cwd.join(folder)),
        flags: args.project.overrides.0.clone(),
        platform: setup.workspace.settings.argus.platform.map(argus_config::Platform::name),
        projects: setup.workspace.projects.iter().map(describe).collect(),
        options: choices.options.clone(),
        coverage: setup.has_coverage(args),
        workers: choices.workers,
    }
}

pub(crate) fn open(suite: &Suite, args: &SuiteArgs, choices: &Choices) -> Jest {
    Jest::new(invocation(suite.setup, args, choices), suite.vm.info.clone())
}

pub(crate) fn environments(
    setup: &Setup,
    invocation: Invocation,
    choices: &Choices,
) -> Environments {
    let mut variables = choices.env.clone();
    variables.retain(|name, value| env::var(name).as_ref() != Ok(value));
    Environments::new(invocation, variables, &setup.store)
}

/// Runs the `globalSetup` of the projects of `files`, and gives its variables to the tests.
/// A setup may write code that the tests import, so the suite is loaded again if one ran.
pub(crate) fn set_up<'a>(
    jest: &mut Jest,
    suite: &Suite<'a>,
    args: &SuiteArgs,
    files: &[TestFile],
    choices: &mut Choices,
    cancel: &Cancel,
    reporter: &mut dyn Reporter,
) -> Result<Option<Suite<'a>>, Error> {
    let setups = hooks(suite.setup, files, |hooks| hooks.setup.as_ref());
    let teardowns = hooks(suite.setup, files, |hooks| hooks.teardown.as_ref());
    let has_setup = !setups.is_empty();
    for (name, value) in jest.set_up(setups, teardowns, cancel, reporter)? {
        match value {
            Some(value) => choices.env.insert(name, value),
            None => choices.env.remove(&name),
        };
    }
    has_setup.then(|| Suite::load(suite.setup, args, files.to_vec())).transpose()
}

/// In Jest's order: those of the projects, then the one that stands beside `projects`.
fn hooks(
    setup: &Setup,
    files: &[TestFile],
    pick: impl Fn(&GlobalHooks) -> Option<&String>,
) -> Vec<Hook> {
    let workspace = &setup.workspace;
    let hook = |hooks: &GlobalHooks, root_dir: &str, project: usize| {
        let folder = setup.root().join(root_dir);
        let module = pick(hooks)?.replacen(ROOT_DIR, &folder.to_string_lossy(), 1);
        Some(Hook { module, project })
    };
    let projects: BTreeSet<_> = files.iter().map(|file| file.project).collect();
    let own = projects.iter().filter_map(|&index| {
        let project = &workspace.projects[index];
        hook(&project.global_hooks, &project.config.root_dir, index)
    });
    let shared =
        projects.first().and_then(|&first| hook(&workspace.settings.global_hooks, "", first));
    own.chain(shared).collect()
}
