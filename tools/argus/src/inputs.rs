//! All that the result of a test file depends on. The result cache and the watch compare digests of
//! it, `--onlyChanged` looks for changed paths in it, and the watch listens where it was found.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use argus_bundle::Server;
use argus_config::LOCK_FILES;
use argus_core::{
    digest::Digest,
    options::RunOptions,
    ports::{TestFile, ToolInputs},
    question::Question,
    result::InputsRead,
    snapshot::Entries,
};
use serde::{Deserialize, Serialize};

use crate::{
    choices::Choices,
    suite::{LoadedProject, Suite},
};

#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) choices: &'a Choices,
}

/// Of all that is known before a file runs.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Key {
    /// Of the VM, the config and the file's name.
    pub(crate) project: Digest,
    pub(crate) options: Digest,
    pub(crate) snapshots: Digest,
}

/// The inputs of one file at some moment, to compare with those of a later one.
pub(crate) struct Record {
    /// What the file had asked by then.
    questions: Vec<Question>,
    answers: Digest,
    /// Of all that the file imports, of the config and of the variables.
    rest: Digest,
    snapshots: Digest,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    ToWhatItRan,
    /// To something that the file imports or could read. Its last run did not use it.
    WithinReach,
}

/// Absolute paths that differ from some earlier state.
#[derive(Default)]
pub(crate) struct Changes {
    /// Files and links that are edited, new or gone.
    pub(crate) changed: Vec<PathBuf>,
    /// Files and folders that are new.
    pub(crate) added: Vec<PathBuf>,
}

/// Where inputs were found, or looked for.
#[derive(Default)]
pub(crate) struct Places {
    /// Any change in these may matter.
    pub(crate) folders: BTreeSet<PathBuf>,
    /// Single entries of other folders. Some do not exist.
    pub(crate) entries: BTreeSet<PathBuf>,
}

impl Inputs<'_> {
    pub(crate) fn key(self, file: &TestFile, snapshots: &Entries) -> Key {
        let Choices { options, limits, release, babel, .. } = self.choices;
        // Unless it orders the tests, the seed counts only for a file that reads it.
        let seed = if options.randomize { options.seed } else { 0 };
        let limits = (limits.wall_clock, limits.one_step, limits.memory_bytes);
        let options = RunOptions { seed, ..options.clone() };
        Key {
            project: Digest::of_json(&(self.suite.projects[&file.project].digest, &file.name)),
            options: Digest::of_json(&(options, limits, release, babel, self.suite.has_coverage)),
            snapshots: Digest::of_json(snapshots),
        }
    }

    /// What a run that makes these reads would find now. Each is named as a person knows it.
    pub(crate) fn found(self, read: &InputsRead) -> Vec<(String, Digest)> {
        let Choices { env, options, .. } = self.choices;
        let store = &self.suite.setup.store;
        let variable = |key: &String| {
            let value = env.get(key).map(|value| store.conceal(key, value));
            (format!("the variable {key}"), value.unwrap_or_default())
        };
        let root = || Digest::of_json(&self.suite.setup.root().to_string_lossy());
        let others = [
            // The VM itself reads this one.
            ("the variable TZ", Some(Digest::of_json(&env.get("TZ")))),
            (
                "one of the variables, all of which it lists,",
                read.whole_env.then(|| store.conceal("process.env", env)),
            ),
            ("the seed", read.seed.then(|| Digest::of_json(&options.seed))),
            ("the project's path", read.root.then(root)),
        ];
        let others = others.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        // To conceal a value is slow, and one that stands for all of them is enough.
        let keys = read.env_keys.iter().filter(|_| !read.whole_env);
        keys.map(variable).chain(others).collect()
    }

    pub(crate) fn is_filtered(self) -> bool {
        self.choices.options.test_name_pattern.is_some()
    }

    pub(crate) fn record(self, file: &TestFile) -> Record {
        // A file that was saved just after the test had read it must count as changed.
        let (questions, answers) =
            self.suite.project_of(file).latest_trace(&file.name, self.is_filtered());
        let answers = answers.unwrap_or_else(|| self.answers(file, &questions));
        Record { questions, answers, rest: self.rest(file), snapshots: self.snapshots(file) }
    }

    fn answers(self, file: &TestFile, questions: &[Question]) -> Digest {
        self.suite.project_of(file).digest_of_answers(&file.name, &Vec::from_iter(questions))
    }

    /// The file need not have run as it is now, so every import and every variable counts.
    fn rest(self, file: &TestFile) -> Digest {
        let LoadedProject { disk, digest, .. } = &self.suite.projects[&file.project];
        let imports = disk.digest_of_imports(&file.name);
        Digest::of_json(&(digest, self.suite.has_coverage, imports, &self.choices.env))
    }

    /// The record after a run, which has told what the file reads. The snapshots count as they were
    /// before, unless the run wrote them itself.
    pub(crate) fn after_run(self, file: &TestFile, before: &Record, has_written: bool) -> Record {
        let now = self.record(file);
        if has_written { now } else { Record { snapshots: before.snapshots, ..now } }
    }

    pub(crate) fn change_since(self, file: &TestFile, record: &Record) -> Option<Change> {
        let (project, questions) = (self.suite.project_of(file), Vec::from_iter(&record.questions));
        if record.answers != self.answers(file, &record.questions)
            || record.snapshots != self.snapshots(file)
            || project.refused_module(&questions, &self.suite.vm).is_some()
        {
            return Some(Change::ToWhatItRan);
        }
        (record.rest != self.rest(file)).then_some(Change::WithinReach)
    }

    fn snapshots(self, file: &TestFile) -> Digest {
        Digest::of(fs::read(self.suite.snapshot_path(file)).unwrap_or_default())
    }
}

/// The files that have one of the changed paths among their known inputs.
pub(crate) fn affected_by(suite: &Suite, changes: &Changes) -> BTreeSet<TestFile> {
    if affects_every_file(suite, changes) {
        return suite.files.iter().cloned().collect();
    }
    reading(suite, changes)
}

/// The files that import or read one of the changed paths, or keep their snapshots there.
pub(crate) fn reading(suite: &Suite, changes: &Changes) -> BTreeSet<TestFile> {
    let names = |paths: &[PathBuf]| -> Vec<_> {
        paths.iter().map(|path| suite.setup.name_of(path)).collect()
    };
    let (edited, added) = (names(&changes.changed), names(&changes.added));
    let readers = suite.projects.iter().flat_map(|(&project, loaded)| {
        let tests = loaded.disk.tests_affected_by(&edited, &added);
        tests.into_iter().map(move |name| TestFile { project, name })
    });
    let edited: BTreeSet<_> = edited.iter().collect();
    let owners = suite.files.iter().filter(|file| edited.contains(&suite.snapshot_name(file)));
    readers.chain(owners.cloned()).collect()
}

fn affects_every_file(suite: &Suite, changes: &Changes) -> bool {
    let servers = || suite.projects.values().map(|project| &project.disk.server);
    let is_module =
        |path: &PathBuf| servers().any(|it| it.scan.contains(&suite.setup.name_of(path)));
    // A transformer or a macro may read any other file, and only running it tells.
    if !changes.changed.iter().all(is_module) {
        servers().for_each(Server::compile_own_in_node);
    }
    let tools = tool_inputs(suite);
    let real = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    let read_files: BTreeSet<_> = tools.iter().flat_map(|it| &it.files).map(real).collect();
    let listed: BTreeSet<_> = tools.iter().flat_map(|it| &it.listed_folders).map(real).collect();
    let is_shared = |path: &PathBuf| {
        let name = suite.setup.name_of(path);
        // Nothing leads to a deleted file any more, nor to where a link used to point.
        let is_plain_file = fs::symlink_metadata(path).is_ok_and(|found| found.is_file());
        !is_plain_file
            || read_files.contains(path)
            || LOCK_FILES.iter().any(|lock_file| path.ends_with(lock_file))
            || suite.projects.values().any(|project| project.disk.steers_resolution(&name))
    };
    let is_listed = |path: &PathBuf| path.parent().is_some_and(|folder| listed.contains(folder));
    changes.changed.iter().any(is_shared) || changes.added.iter().any(is_listed)
}

/// The files that may read more than is known until they have run.
pub(crate) fn open_ended(suite: &Suite) -> impl Iterator<Item = TestFile> {
    suite.projects.iter().flat_map(|(&project, loaded)| {
        loaded
            .disk
            .tests_that_may_ask()
            .into_iter()
            .map(move |name| TestFile { project, name: name.clone() })
    })
}

pub(crate) fn places(suite: &Suite) -> Places {
    let mut places = Places::default();
    for project in suite.projects.values() {
        let of_tests = project.disk.places();
        for more in project.surveys.iter().map(|survey| &survey.places).chain([&of_tests]) {
            places.folders.extend(more.folders.iter().cloned());
            places.entries.extend(more.entries.iter().cloned());
        }
    }
    for tool in tool_inputs(suite) {
        places.folders.extend(tool.listed_folders);
        // An edit through a link is reported where the link leads.
        let own = tool.files.iter().filter(|file| !is_installed(file));
        places.entries.extend(own.filter_map(|file| file.canonicalize().ok()));
        places.entries.extend(tool.files);
    }
    places.entries.extend(suite.files.iter().map(|file| suite.snapshot_path(file)));
    places
}

fn is_installed(path: &Path) -> bool {
    path.iter().any(|segment| segment == "node_modules")
}

/// What the config, Babel, the transformers and the resolver read in Node.
fn tool_inputs(suite: &Suite) -> Vec<ToolInputs> {
    let workspace = &suite.setup.workspace;
    let mut all = vec![workspace.config_inputs.paths()];
    for project in suite.projects.keys().map(|&project| &workspace.projects[project]) {
        all.extend(project.preprocessor.as_ref().map(|preprocessor| preprocessor.inputs()));
        all.extend(project.resolver.as_ref().map(|resolver| resolver.inputs()));
    }
    all
}
