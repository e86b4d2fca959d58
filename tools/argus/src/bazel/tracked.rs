//! The project as a fresh checkout in an empty environment has it. People commit what `sync`
//! writes, so nothing else may go in.

use std::collections::BTreeSet;

use argus_config::Workspace;
use argus_core::names;
use serde_json::{Value, json};

use super::layout::Layout;
use crate::{args::ProjectArgs, error::Error, output::warn, setup::Setup};

const WHY: &str = "People commit the Bazel files, so the config is evaluated with no variables, no \
    other programs, and only the files that git does not ignore.";

/// One config, with all its projects. Folders are named from the Bazel module's root.
pub(super) struct Run {
    pub(super) setup: Setup,
    /// Where `argus` would be started.
    pub(super) start: String,
    /// The run's root.
    pub(super) folder: String,
    /// The value of `--config`.
    pub(super) config_flag: Option<String>,
}

impl Run {
    pub(super) fn load(layout: &Layout, start: &str, args: &ProjectArgs) -> Result<Self, Error> {
        let (cwd, checkout) = (layout.path_of(start), &layout.checkout);
        let here = Setup::load_in(cwd.clone(), None, args, &[]).map_err(|error| match start {
            "" => error,
            _ => Error::Usage(format!("in {start}: {error}")),
        })?;
        let refuse = |cause: String| {
            Error::Usage(format!(
                "{cause}\n{WHY} Give the config a default for the variable, file or program that it lacks. A file that holds no secret can be committed instead. Nothing changed"
            ))
        };
        let setup = Setup::load_in(cwd, Some(checkout), args, &[]);
        let mut setup = setup.map_err(|error| refuse(error.to_string()))?;
        // Node keeps these two paths of this machine, and a config may copy every variable.
        let is_local =
            |name: &str, value: &str| matches!(name, "PWD" | "NODE_PATH") && value.starts_with('/');
        setup.workspace.settings.env.retain(|name, value| !is_local(name, value));
        // Nothing is hidden from Argus's own reading, or from a bundler in native code.
        let read = setup.workspace.config_inputs.paths().read_files;
        if let Some(path) = read.iter().find(|path| checkout.ignores(path)) {
            let name = setup.name_of(path);
            return Err(refuse(format!("the config is read from {name}, which git ignores")));
        }
        warn_of_differences(&here.workspace, &setup.workspace);
        let folder = layout.name_of(setup.root());
        Ok(Self { setup, start: start.into(), folder, config_flag: args.config.clone() })
    }

    /// Of a module of the run.
    pub(super) fn name_of(&self, name: &str) -> String {
        names::join(&self.folder, name)
    }
}

/// The warnings hold names, and never a value.
fn warn_of_differences(here: &Workspace, tracked: &Workspace) {
    let variables = differences(&json!(here.settings.env), &json!(tracked.settings.env));
    if !variables.is_empty() {
        warn(format!(
            "not saved: the values that your shell or an ignored file gives to {}. To pass one to \
             tests, export it and name it in their suite's `env_inherit`; a remote executor then receives it",
            variables.join(", ")
        ));
    }
    let configs = |workspace: &Workspace| -> Vec<_> {
        workspace.projects.iter().map(|project| json!(project.config)).collect()
    };
    let pairs = configs(here).into_iter().zip(configs(tracked));
    let mut keys: BTreeSet<_> = pairs.flat_map(|(one, other)| differences(&one, &other)).collect();
    if here.projects.len() != tracked.projects.len() {
        keys = ["projects".to_owned()].into();
    }
    if !keys.is_empty() {
        warn(format!(
            "not saved: what your shell or an ignored file makes of {} in the config. Write the value \
             in the config, or have a setup file read it from a variable that `env_inherit` names",
            Vec::from_iter(keys).join(", ")
        ));
    }
}

/// The keys whose values differ, with dots between nested ones.
fn differences(one: &Value, other: &Value) -> Vec<String> {
    let (Some(first), Some(second)) = (one.as_object(), other.as_object()) else { return vec![] };
    let keys: BTreeSet<_> = first.keys().chain(second.keys()).collect();
    let paths_from = |key: &String| match &differences(&one[key], &other[key])[..] {
        [] => vec![key.clone()],
        inner => inner.iter().map(|inner| format!("{key}.{inner}")).collect(),
    };
    keys.into_iter().filter(|key| one[key] != other[key]).flat_map(paths_from).collect()
}
