//! Has npm download tarballs and hash them, so that the user's login, proxy and certificates apply.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use serde_json::Value;

use crate::{error::LockError, record::Hash, registries::registry_settings};

const PROCESSES: usize = 4;
/// npm holds every answer of one run in memory.
const MAX_PER_RUN: usize = 100;

type Settings = BTreeMap<String, String>;

/// Replaces `${NAME}` and Yarn's `${NAME:-default}`.
fn expand(text: &str) -> String {
    let mut parts = text.split("${");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |done, part| {
        let (inside, rest) = part.split_once('}').unwrap_or((part, ""));
        let (name, default) = inside.split_once('-').unwrap_or((inside, ""));
        done + &env::var(name.trim_end_matches([':', '?'])).unwrap_or_else(|_| default.into())
            + rest
    })
}

/// What npm does not read by itself.
fn settings(lock: &Path, scope: &str) -> Result<Settings, LockError> {
    let folder = lock.parent().unwrap_or(lock);
    let files: Vec<PathBuf> = match lock.extension().and_then(|it| it.to_str()) {
        Some("lock") => {
            let above: Vec<_> = folder.ancestors().map(PathBuf::from).collect();
            let home = env::var_os("HOME").map(PathBuf::from);
            let folders = home.into_iter().chain(above.into_iter().rev());
            folders.flat_map(|it| [it.join(".yarnrc"), it.join(".yarnrc.yml")]).collect()
        }
        Some("yaml") => vec![folder.join("pnpm-workspace.yaml")],
        _ => Vec::new(),
    };
    let npm_key =
        |key: String| match key.strip_suffix(":_authToken").and_then(|it| it.split_once("//")) {
            Some((_, place)) => format!("//{}/:_authToken", place.trim_end_matches('/')),
            None => key,
        };
    let pairs = registry_settings(&files, scope)?
        .into_iter()
        .map(|(key, it)| (npm_key(expand(&key)), expand(&it)));
    Ok(pairs
        .filter(|(key, it)| !it.is_empty() && env::var_os(format!("npm_config_{key}")).is_none())
        .collect())
}

fn pack(
    folder: &Path,
    settings: &Settings,
    wanted: &[(&String, &String)],
) -> Result<Vec<(String, Hash)>, String> {
    let mut command = Command::new("npm");
    // Without `--force`, npm refuses a project whose `devEngines` names pnpm or Yarn.
    command.args([
        "pack",
        "--dry-run",
        "--json",
        "--ignore-scripts",
        "--force",
        "--loglevel=error",
    ]);
    command.args(["--workspaces=false", "--no-prefer-offline", "--no-update-notifier"]);
    for (key, value) in settings {
        // Other users can read a process's arguments. In a variable, npm would respell a scope.
        if key.starts_with("//") {
            command.env(format!("npm_config_{key}"), value);
        } else {
            command.arg(format!("--{key}={value}"));
        }
    }
    command.arg("--").args(wanted.iter().map(|it| it.1)).current_dir(folder).stdin(Stdio::null());
    let output = command.output().map_err(|error| error.to_string())?;
    let answers = match serde_json::from_slice(&output.stdout) {
        Ok(Value::Array(answers)) => answers,
        Ok(Value::Object(answers)) => answers.into_values().collect(),
        _ => Vec::new(),
    };
    let hashes: Vec<_> = answers.iter().filter_map(|it| it["integrity"].as_str()).collect();
    if !output.status.success() || hashes.len() != wanted.len() {
        return Err(format!(
            "{}\n{}",
            output.status,
            String::from_utf8_lossy(&output.stderr).trim_end()
        ));
    }
    Ok(wanted
        .iter()
        .zip(hashes)
        .map(|(it, hash)| (it.0.clone(), Hash { integrity: hash.into() }))
        .collect())
}

/// `wanted` has what npm calls each tarball, by its key in the record.
pub(crate) fn ask(
    lock: &Path,
    wanted: &BTreeMap<String, String>,
) -> Result<Vec<(String, Hash)>, LockError> {
    let mut scopes = BTreeMap::<_, Vec<_>>::new();
    for entry in wanted {
        let scope = entry.0.split_once('/').map_or("", |it| it.0);
        scopes.entry(scope).or_default().push(entry);
    }
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (scope, entries) in scopes {
        groups.entry(settings(lock, scope)?).or_default().extend(entries);
    }
    let runs = groups
        .iter()
        .flat_map(|(settings, all)| all.chunks(MAX_PER_RUN).map(move |it| (settings, it)));
    let folder = lock.parent().unwrap_or(lock);
    let answers: Result<Vec<Vec<_>>, _> = thread::scope(|threads| {
        let start = |first| {
            let own = runs.clone().skip(first).step_by(PROCESSES);
            threads.spawn(move || own.map(|it| pack(folder, it.0, it.1)).collect())
        };
        let started: Vec<_> = (0..PROCESSES).map(start).collect();
        started.into_iter().map(|it| it.join().expect("asking does not panic")).collect()
    });
    Ok(answers.map_err(|cause| LockError::Hashes { path: lock.into(), cause })?.concat().concat())
}
