//! Makes random edits to a project. After each, a cached run, a watch and `--onlyChanged` must all
//! agree with `--no-cache`.
//!
//! By default it makes each edit once. For a longer search, set `EDIT_ROUNDS` and `EDIT_SEED`.
//! `EDIT_ARGUS` names another `argus` to try, and `EDIT_PATIENCE` the seconds that its watch gets.

mod functions;
mod project;

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use argus_core::digest::Digest;
use argus_e2e::{Run, TestVm, binary, vms};
use project::{EDITS, Edit, PROBES, Subject};

/// It only keeps a watch that has missed an edit from being waited for without end.
const PATIENCE_SECONDS: u64 = 60;

/// What each test file reported last, by its name.
type Values = BTreeMap<String, String>;

fn values_in(output: &str) -> Values {
    let titles = output.split('<').filter_map(|rest| rest.split_once('>')?.0.split_once('='));
    titles.map(|(name, value)| (name.into(), value.into())).collect()
}

fn argus(subject: &Subject, cache: &str, arguments: &[&str]) -> Command {
    let program = env::var_os("EDIT_ARGUS").map_or_else(|| binary("argus"), PathBuf::from);
    let mut command = subject.project.command(program);
    // Each way of running has its own cache, so that none mends another's.
    command.env("ARGUS_CACHE_DIRECTORY", subject.project.path(&format!("../cache-{cache}")));
    command
        .env("ARGUS_HERMES", &subject.hermes)
        .envs(&subject.variables)
        .arg("--verbose")
        .args(arguments);
    command
}

fn run(subject: &Subject, cache: &str, arguments: &[&str]) -> Values {
    values_in(&Run::of(&mut argus(subject, cache, arguments)).exits(0).output())
}

fn commit(subject: &Subject) {
    let script = "git init -q .. && git add -A .. && git -c user.name=Test \
                  -c user.email=test@example.com commit -q --allow-empty -m edit";
    Run::of(subject.project.command("sh").args(["-c", script])).exits(0);
}

struct Watch {
    argus: Child,
    log: PathBuf,
}

impl Watch {
    fn start(subject: &Subject) -> Self {
        let log = subject.project.path("../cache-watch.log");
        let output = File::create(&log).unwrap();
        let mut command = argus(subject, "watch", &["--watch", "--all"]);
        command.stdin(Stdio::piped()).stdout(output.try_clone().unwrap()).stderr(output);
        Self { argus: command.spawn().unwrap(), log }
    }

    /// What it shows once that is `expected`, or once it has had long enough.
    fn settle(&self, expected: &Values) -> Values {
        let patience = Duration::from_secs(setting("EDIT_PATIENCE", PATIENCE_SECONDS));
        let started = Instant::now();
        loop {
            let shown = values_in(&String::from_utf8_lossy(&fs::read(&self.log).unwrap()));
            if shown == *expected || started.elapsed() > patience {
                return shown;
            }
            thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.argus.kill().ok();
        self.argus.wait().ok();
    }
}

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Every edit once in each round, in an order that follows from the seed.
fn shuffled_edits(seed: u64, rounds: u64) -> impl Iterator<Item = Edit> {
    (0..rounds).flat_map(move |round| {
        let mut order: Vec<_> = (0..EDITS.len()).collect();
        order.sort_by_key(|index| Digest::of_json(&(seed, round, index)));
        order.into_iter().map(|index| EDITS[index])
    })
}

#[test]
fn the_cache_the_watch_and_only_changed_agree_with_a_fresh_run() {
    vms().iter().for_each(edit_on);
}

fn edit_on(vm: &TestVm) {
    let seed = setting("EDIT_SEED", 1);
    let mut subject = Subject::new(vm.path.clone());
    commit(&subject);
    let mut before = run(&subject, "run", &[]);
    assert_eq!(before.len(), PROBES.len());
    let mut watch = Watch::start(&subject);
    assert_eq!(watch.settle(&before), before);

    let mut faults = Vec::new();
    for (step, edit) in shuffled_edits(seed, setting("EDIT_ROUNDS", 1)).enumerate() {
        subject.make(edit);
        if matches!(edit, Edit::Variable(_)) {
            drop(watch);
            watch = Watch::start(&subject);
        }
        let fresh = run(&subject, "fresh", &["--no-cache"]);
        let mut check = |way: &str, shown: &Values| {
            for (name, value) in fresh.iter().filter(|(name, it)| shown.get(*name) != Some(it)) {
                let shown = shown.get(name);
                faults.push(format!(
                    "step {step}, {edit:?}: {way} has {name} {shown:?}, not {value}"
                ));
            }
        };
        check("the cached run", &run(&subject, "run", &[]));
        if edit.is_seen_by_git() {
            // A file that it leaves out must report what it did before the edit.
            before.extend(run(&subject, "changed", &["--onlyChanged"]));
            check("--onlyChanged", &before);
        }
        let watched = watch.settle(&fresh);
        check("the watch", &watched);
        if watched != fresh {
            drop(watch);
            watch = Watch::start(&subject);
            watch.settle(&fresh);
        }
        commit(&subject);
        before = fresh;
    }
    assert!(faults.is_empty(), "on {} with the seed {seed}:\n{}", vm.engine, faults.join("\n"));
}
