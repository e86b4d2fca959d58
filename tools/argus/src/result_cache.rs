//! The results of files that passed, kept until anything that they depend on changes.
//!
//! The key is what is known before a run, with the trace of its questions and their answers. The
//! variables, the seed and the date that the run turned out to read are checked against the entry.

use std::time::UNIX_EPOCH;

use argus_bundle::Recheck;
use argus_core::{
    digest::Digest,
    ports::TestFile,
    question::Trace,
    result::{FileResult, InputsRead, Outcome},
};
use argus_files::Store;
use argus_node::Environments;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    explain,
    inputs::{Inputs, Key},
};

/// A file's last run is kept for this many combinations of config, VM and options.
const LAST_RUNS_KEPT: usize = 4;

/// The entries of one test file.
pub(crate) struct ResultCache<'a> {
    pub(crate) inputs: Inputs<'a>,
    /// Without these, no result of a live environment holds.
    pub(crate) environments: Option<&'a Environments>,
    pub(crate) file: &'a TestFile,
}

/// What a run found around it, apart from the answers to its questions.
#[derive(Clone, Serialize, Deserialize)]
struct Surroundings {
    read: InputsRead,
    /// Digests, so that no secret reaches the disk.
    found: Vec<(String, Digest)>,
    /// What a live `testEnvironment` read.
    read_in_node: Vec<Digest>,
    seed: i32,
}

#[derive(Serialize, Deserialize)]
struct Entry<R> {
    surroundings: Surroundings,
    result: R,
}

/// How the file's latest run went, whatever its verdict. It explains, and never gives a verdict.
#[derive(Serialize, Deserialize)]
pub(crate) struct LastRun {
    key: Key,
    /// Where its result is, or would be.
    entry: Digest,
    surroundings: Surroundings,
    outcome: Outcome,
    is_unrepeatable: bool,
    flaky: Option<String>,
}

impl LastRun {
    /// Whether it had the same config, VM and options.
    fn is_like(&self, key: Key) -> bool {
        self.key.project == key.project && self.key.options == key.options
    }
}

/// For a run that has nothing to be compared with. The cache may have dropped an earlier one like it.
fn what_is_not_on_record(key: Key, runs: &[LastRun]) -> &'static str {
    if runs.is_empty() {
        "no earlier run is on record"
    } else if runs.iter().any(|run| run.key.project == key.project) {
        "no run with these options is on record"
    } else {
        "no run with this config and VM is on record"
    }
}

/// Why a file has to run.
pub(crate) struct Miss {
    pub(crate) reasons: Vec<String>,
    /// The last run, if none of its inputs has changed.
    twin: Option<LastRun>,
}

impl Miss {
    fn because(reason: &str) -> Self {
        Self { reasons: vec![reason.into()], twin: None }
    }

    /// How the file is known to be flaky, now that it has this result.
    pub(crate) fn flakiness(&self, result: &FileResult) -> Option<String> {
        let twin = self.twin.as_ref().filter(|twin| !twin.is_unrepeatable)?;
        match (twin.outcome, result.outcome) {
            (Outcome::Passed, Outcome::Failed) | (Outcome::Failed, Outcome::Passed) => {
                Some("it has both passed and failed since its inputs last changed".into())
            }
            _ => {
                twin.flaky.as_ref().map(|_| "an earlier run on the same inputs showed that".into())
            }
        }
    }
}

impl ResultCache<'_> {
    /// Asks again what the file asked when it last ran.
    pub(crate) fn get(&self, key: Key) -> Result<FileResult, Box<Miss>> {
        let (suite, choices) = (self.inputs.suite, self.inputs.choices);
        let project = suite.project_of(self.file);
        let Some(recheck) = project.recheck(&self.file.name, self.inputs.is_filtered()) else {
            return Err(Miss::because(what_is_not_on_record(key, &self.last_runs())).into());
        };
        let name = Digest::of_json(&(key, recheck.digest));
        let entry = if choices.rerun { None } else { self.read::<Entry<FileResult>>(name) };
        let Some(Entry { surroundings, result }) = entry else {
            return Err(self.explain_miss(key, name, &recheck).into());
        };
        let reasons = self.changes_to(&surroundings);
        if !reasons.is_empty() {
            return Err(Miss { reasons, ..self.explain_miss(key, name, &recheck) }.into());
        }
        if choices.is_seed_given
            && surroundings.read.chance
            && surroundings.seed != choices.options.seed
        {
            let reasons = vec!["its pass drew random numbers from another seed".into()];
            return Err(Miss { reasons, ..self.explain_miss(key, name, &recheck) }.into());
        }
        match project.refused_module(&recheck.questions, &suite.vm) {
            Some(module) => Err(Miss::because(&format!("Hermes refuses {module}")).into()),
            None => Ok(FileResult { cached: true, ..result }),
        }
    }

    fn explain_miss(&self, key: Key, name: Digest, recheck: &Recheck<'_>) -> Miss {
        let mut reasons = explain::changed_answers(&recheck.changed);
        let mut runs = self.last_runs();
        let Some(place) = runs.iter().position(|run| run.is_like(key)) else {
            reasons.push(what_is_not_on_record(key, &runs).into());
            return Miss { reasons, twin: None };
        };
        let last = runs.swap_remove(place);
        if last.key.snapshots != key.snapshots {
            reasons.push("its snapshots changed".into());
        }
        reasons.extend(self.changes_to(&last.surroundings));
        if !reasons.is_empty() {
            return Miss { reasons, twin: None };
        }
        if last.entry != name {
            return Miss::because("something that it read changed");
        }
        let reason = match last.outcome {
            _ if self.inputs.choices.rerun => "this run takes no cached result",
            _ if last.flaky.is_some() => "it is flaky",
            Outcome::Passed if last.is_unrepeatable => "it changes the machine, so no pass is kept",
            Outcome::Passed => {
                "its last pass was not kept: it needed a retry, or the cache was trimmed"
            }
            _ => "it did not pass last time",
        };
        Miss { twin: Some(last), ..Miss::because(reason) }
    }

    /// Keeps a clean pass, or the finding that the file needs Node, which spares it a VM next time.
    /// Any other result withdraws the pass that `--rerun` has just disproved.
    pub(crate) fn record(
        &self,
        key: Key,
        result: &FileResult,
        trace: &Trace,
        read_in_node: Vec<Digest>,
    ) {
        let project = self.inputs.suite.project_of(self.file);
        let answers = project.note_trace(&self.file.name, self.inputs.is_filtered(), trace);
        let name = Digest::of_json(&(key, answers));
        let (read, seed) = (result.inputs_read.clone(), self.inputs.choices.options.seed);
        let surroundings = Surroundings { found: self.found(&read), read, read_in_node, seed };
        let is_kept =
            !trace.is_unrepeatable && (is_repeatable(result) || result.needs_node.is_some());
        let entry = is_kept.then(|| Entry { surroundings: surroundings.clone(), result });
        self.replace(name, entry.as_ref());
        let last = LastRun {
            key,
            entry: name,
            surroundings,
            outcome: result.outcome,
            is_unrepeatable: trace.is_unrepeatable,
            flaky: result.flaky.clone(),
        };
        let mut runs = self.last_runs();
        runs.retain(|run| !run.is_like(key));
        runs.insert(0, last);
        runs.truncate(LAST_RUNS_KEPT);
        self.replace(self.last_runs_name(), Some(&runs));
    }

    fn changes_to(&self, before: &Surroundings) -> Vec<String> {
        let found = self.found(&before.read).into_iter().filter(|it| !before.found.contains(it));
        let mut changes: Vec<_> = found.map(|(name, _)| format!("{name} changed")).collect();
        if self.environments.is_some_and(|it| !it.are_current(&before.read_in_node)) {
            changes.push("something that its testEnvironment read changed".into());
        }
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        if before.read.day.is_some_and(|(start, end)| !(start.into()..end.into()).contains(&now)) {
            changes.push("it read the date, and that day is over".into());
        }
        changes.dedup();
        changes
    }

    /// A live environment is given the project's path and options, and the variables that a setup set.
    fn found(&self, read: &InputsRead) -> Vec<(String, Digest)> {
        let project = &self.inputs.suite.setup.workspace.projects[self.file.project];
        let variables = self.environments.map(|it| &it.variables);
        let given = |live| self.store().conceal("environment", &(live, variables));
        let given = project.environment.live.as_ref().map(given).unwrap_or_default();
        let mut found = self.inputs.found(read);
        found.push(("what its testEnvironment is given".into(), given));
        found
    }

    /// The latest first.
    fn last_runs(&self) -> Vec<LastRun> {
        self.read(self.last_runs_name()).unwrap_or_default()
    }

    fn last_runs_name(&self) -> Digest {
        let root = self.inputs.suite.setup.root().to_string_lossy();
        Digest::of_json(&("last runs", root, self.file, self.inputs.is_filtered()))
    }

    fn read<T: DeserializeOwned>(&self, name: Digest) -> Option<T> {
        serde_json::from_slice(&self.store().get_bytes(name)?).ok()
    }

    fn replace(&self, name: Digest, value: Option<&impl Serialize>) {
        // On ext4, to replace a file takes three times as long as to remove it and write another.
        self.store().remove(name);
        if let Some(value) = value {
            self.store().put_bytes(name, &serde_json::to_vec(value).expect("results are JSON"));
        }
    }

    fn store(&self) -> &Store {
        &self.inputs.suite.setup.store
    }
}

fn is_repeatable(result: &FileResult) -> bool {
    result.outcome == Outcome::Passed && !has_written_snapshots(result) && !result.is_flaky()
}

pub(crate) fn has_written_snapshots(FileResult { snapshots, .. }: &FileResult) -> bool {
    snapshots.added + snapshots.updated > 0 || !snapshots.removed.is_empty()
}
