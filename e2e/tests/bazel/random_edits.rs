//! Makes random edits to a monorepo. After each, Bazel is never green where `argus` is red, and after
//! `argus sync` the two agree by test name.
//!
//! By default it tries each story once. For a longer search, set `EDIT_ROUNDS` and `EDIT_SEED`.
//! `EDIT_ARGUS` names another `argus` to try.

mod stories;

use std::{
    collections::BTreeSet,
    env, fs,
    path::{Path, PathBuf},
};

use argus_core::digest::Digest;
use argus_e2e::{
    Project, Run,
    bazel::{Bazel, Server, use_built_tools},
    binary,
};
use serde_json::{Value, json};
use stories::{Edit, FILES, STORIES, Story};

/// How many stories have their first files in the project at once.
const MOST_PREPARED: usize = 4;
const CONFIG: &str = "jest.config.json";

#[derive(Debug, PartialEq)]
struct Verdict {
    is_green: bool,
    passed: BTreeSet<String>,
}

fn passed_in(report: &Value) -> Vec<String> {
    let files = report["testResults"].as_array().unwrap().iter();
    let tests = files.flat_map(|file| file["assertionResults"].as_array().unwrap());
    let passed = tests.filter(|test| test["status"] == "passed");
    passed.map(|test| test["fullName"].as_str().unwrap().to_owned()).collect()
}

/// A story, with the workspace that it happens in and a number that no other has.
struct Telling {
    story: &'static Story,
    workspace: &'static str,
    number: usize,
}

impl Telling {
    fn fill(&self, text: &str) -> String {
        text.replace("$W", self.workspace).replace("$N", &self.number.to_string())
    }
}

struct Monorepo {
    project: Project,
    server: Server,
    steps: usize,
    faults: Vec<String>,
}

fn argus(project: &Project, folder: &Path, arguments: &[&str]) -> Run {
    let program = env::var_os("EDIT_ARGUS").map_or_else(|| binary("argus"), PathBuf::from);
    Run::of(project.command(program).current_dir(folder).args(arguments))
}

fn shell(project: &Project, script: &str) {
    Run::of(project.command("sh").args(["-ec", script])).exits(0);
}

fn install(project: &Project) {
    shell(project, "npm install --prefer-offline --no-audit --no-fund --ignore-scripts");
}

impl Monorepo {
    fn new() -> Self {
        let project = Project::with_files(&FILES);
        shell(&project, "git init -q");
        install(&project);
        argus(&project, project.root(), &["init", "--bazel"]).exits(0);
        use_built_tools(&project);
        let server = Server::start(Bazel::newest(), project.root());
        Self { project, server, steps: 0, faults: Vec::new() }
    }

    /// `argus` in each workspace that has a config.
    fn standalone(&self) -> Verdict {
        let folders = fs::read_dir(self.project.path("packages")).unwrap().flatten();
        let mut verdict = Verdict { is_green: true, passed: BTreeSet::new() };
        for folder in folders.map(|it| it.path()).filter(|it| it.join(CONFIG).exists()) {
            let run = argus(&self.project, &folder, &["--ci", "--json"]);
            verdict.is_green &= run.code == Some(0);
            verdict.passed.extend(serde_json::from_str(&run.stdout).iter().flat_map(passed_in));
        }
        verdict
    }

    fn under_bazel(&self) -> (Verdict, String) {
        let log = self.server.output("events.json");
        let flag = format!("--build_event_json_file={}", log.display());
        let run = self.server.test(&[&flag, "--keep_going", "//..."]);
        let text = fs::read_to_string(log).unwrap();
        let events = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let labels =
            events.filter_map(|it| Some(it["id"]["testResult"]["label"].as_str()?.to_owned()));
        let logs = labels.filter(|label| label.contains("_tests"));
        let logs: Vec<_> = logs
            .map(|it| self.server.output(&format!("testlogs/{}", it.replace(':', "/"))))
            .collect();
        let report =
            Run::of(self.project.command(binary("argus-aggregate")).arg("--json").args(logs));
        let passed = serde_json::from_str(&report.stdout).iter().flat_map(passed_in).collect();
        (Verdict { is_green: run.code == Some(0), passed }, run.output())
    }

    fn apply(&self, telling: &Telling, edit: &Edit) {
        let project = &self.project;
        match *edit {
            Edit::Write(name, text) => project.write(&telling.fill(name), telling.fill(text)),
            Edit::Remove(name) => shell(project, &format!("rm -rf {}", telling.fill(name))),
            Edit::Shell(script) => shell(project, script),
            Edit::Install => install(project),
            Edit::Set(name, path, value) => {
                let name = telling.fill(name);
                let mut document: Value = serde_json::from_str(&project.read(&name)).unwrap();
                let (key, above) = path.split_last().unwrap();
                let owner = above.iter().fold(&mut document, |it, key| &mut it[*key]);
                owner[*key] = serde_json::from_str(&telling.fill(value)).unwrap();
                owner.as_object_mut().unwrap().retain(|_, value| *value != json!(null));
                project.write(&name, format!("{document:#}"));
            }
        }
    }

    fn step(&mut self, telling: &Telling, edits: &[Edit], is_harmless: bool) {
        if edits.is_empty() {
            return;
        }
        self.steps += 1;
        for edit in edits {
            self.apply(telling, edit);
        }
        let name = format!("step {}, {}", self.steps, telling.story.name);
        let standalone = self.standalone();
        assert_eq!(standalone.is_green, is_harmless, "{name}: the story does not do what it says");
        if self.under_bazel().0.is_green && !standalone.is_green {
            self.faults.push(format!("{name}: Bazel is green, and argus is red"));
        }

        let sync = argus(&self.project, self.project.root(), &["sync"]);
        if sync.code != Some(0) {
            let is_refused = telling.story.refusal.is_some_and(|it| sync.output().contains(it));
            self.faults.extend((!is_refused).then(|| format!("{name}: {}", sync.output())));
            return;
        }
        let (bazel, output) = self.under_bazel();
        if bazel != standalone {
            self.faults
                .push(format!("{name}: after sync, {bazel:?} is not {standalone:?}\n{output}"));
        }
    }

    fn finish(&mut self, telling: &Telling) {
        self.step(telling, telling.story.harm, false);
        self.step(telling, telling.story.mend, true);
        for edit in telling.story.prepare {
            if let Edit::Write(name, _) = edit {
                self.apply(telling, &Edit::Remove(name));
            }
        }
        argus(&self.project, self.project.root(), &["sync"]);
    }
}

#[test]
fn bazel_is_never_greener_than_argus() {
    let number = |name, default| env::var(name).map_or(default, |it| it.parse().unwrap());
    let (rounds, seed): (usize, usize) = (number("EDIT_ROUNDS", 1), number("EDIT_SEED", 1));
    let mut draws = 0;
    let mut below = |limit: usize| {
        draws += 1;
        usize::from_str_radix(&Digest::of_json(&(seed, draws)).to_string()[..7], 16).unwrap()
            % limit
    };

    let (mut monorepo, mut prepared) = (Monorepo::new(), Vec::new());
    for round in 0..rounds {
        let mut untold: Vec<_> = STORIES.iter().collect();
        while !untold.is_empty() || !prepared.is_empty() {
            if untold.is_empty() || prepared.len() > below(MOST_PREPARED) {
                monorepo.finish(&prepared.remove(below(prepared.len())));
                continue;
            }
            let (story, workspace) =
                (untold.remove(below(untold.len())), ["packages/a", "packages/b"][below(2)]);
            let telling =
                Telling { story, workspace, number: round * STORIES.len() + untold.len() };
            monorepo.step(&telling, story.prepare, true);
            prepared.push(telling);
        }
    }
    let Monorepo { steps, faults, .. } = &monorepo;
    assert!(faults.is_empty(), "seed {seed}, {steps} steps:\n{}", faults.join("\n"));
    assert!(*steps >= 2 * rounds * STORIES.len());
}
