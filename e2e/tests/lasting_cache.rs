//! Babel's work is kept for as long as nothing that can change it has changed, on any machine.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
};

use argus_e2e::{Project, Run, binary, vms};

use crate::babel::with_tools;

/// It writes the mode and the file's path into the code.
const PLUGIN: &str = "const mode = process.env.MODE ?? 'none';
    module.exports = () => ({ visitor: { TemplateLiteral({ node }, { filename }) {
        node.quasis[0].value = { raw: mode + ' in ' + filename };
    } } });";

/// A project on a machine whose Node counts how often it starts.
struct Machine {
    project: Project,
}

impl Machine {
    fn new(project: Project) -> Self {
        // Another test may link the same packages meanwhile, which would move their stamps.
        project.unshare_packages();
        let node = Run::of(project.command("sh").args(["-c", "command -v node"])).output();
        let counter = project.path("../starts");
        let script =
            format!("#!/bin/sh\necho >>'{}'\nexec '{}' \"$@\"\n", counter.display(), node.trim());
        project.write("../bin/node", script);
        fs::set_permissions(project.path("../bin/node"), PermissionsExt::from_mode(0o755)).unwrap();
        Self { project }
    }

    /// Also gives how often Node started.
    fn run(&self, folder: &Path, variables: &[(&str, &str)]) -> (Run, usize) {
        self.project.write("../starts", "");
        let mut argus = self.project.command(binary("argus"));
        let path =
            format!("{}:{}", self.project.path("../bin").display(), std::env::var("PATH").unwrap());
        argus.current_dir(folder).env("PATH", path).envs(variables.iter().copied());
        let run = Run::of(argus.args(["--verbose", "--hermes"]).arg(&vms()[0].path));
        (run, self.project.read("../starts").len())
    }

    /// New files with the same content, and a user who has another key.
    fn check_out_again(&self, name: &str) -> (PathBuf, String) {
        let script = format!("cp -r . ../copy && cd .. && rm -rf {name} && mv copy {name}");
        Run::of(self.project.command("sh").args(["-c", &script])).exits(0);
        let state = tempfile::tempdir_in(self.project.path("..")).unwrap().keep();
        (self.project.root().with_file_name(name), state.display().to_string())
    }
}

fn with_worklets(files: &[(&str, &str)]) -> Project {
    let project = Project::fixture("worklets").with_packages();
    fs::remove_file(project.path("probes.test.js")).unwrap();
    for (name, text) in files {
        project.write(name, text);
    }
    project
}

fn with_own_plugin() -> Machine {
    Machine::new(with_tools(&[
        ("babel.config.js", "module.exports = { plugins: ['./plugin.js'] };"),
        ("plugin.js", PLUGIN),
        ("a.test.js", "test(`title`, () => {});"),
    ]))
}

#[test]
fn two_sets_of_variables_are_kept_side_by_side_and_the_terminal_is_in_neither() {
    let machine = with_own_plugin();
    let root = machine.project.root();
    for mode in ["one", "two"] {
        assert!(machine.run(root, &[("MODE", mode), ("TERM", "xterm")]).1 > 0);
    }
    for mode in ["one", "two"] {
        let (run, starts) =
            machine.run(root, &[("MODE", mode), ("TERM", "dumb"), ("COLORTERM", "truecolor")]);
        run.exits(0).says(&format!("{mode} in "));
        assert_eq!(starts, 0, "{mode}");
    }
}

#[test]
fn a_fresh_checkout_on_another_machine_needs_no_babel_unless_an_input_differs() {
    let machine = with_own_plugin();
    let name = machine.project.root().file_name().unwrap().to_str().unwrap();
    // One process reads Jest's config, which stays private, and the other runs Babel.
    assert_eq!(machine.run(machine.project.root(), &[("MODE", "hunter2")]).1, 2);

    let (root, state) = machine.check_out_again(name);
    let (run, starts) = machine.run(&root, &[("MODE", "hunter2"), ("XDG_STATE_HOME", &state)]);
    run.exits(0).says("(cached)");
    assert_eq!(starts, 1);

    let (root, state) = machine.check_out_again(name);
    machine.run(&root, &[("MODE", "other"), ("XDG_STATE_HOME", &state)]).0.says("other in ");
    machine.project.edit("plugin.js", "' in '", "' at '");
    let (root, state) = machine.check_out_again(name);
    machine.run(&root, &[("MODE", "other"), ("XDG_STATE_HOME", &state)]).0.says("other at ");
}

#[test]
fn an_unknown_plugin_runs_again_at_another_path() {
    let machine = with_own_plugin();
    machine.project.edit("plugin.js", "+ filename", "+ filename.split('/').at(-2).toUpperCase()");
    machine.run(machine.project.root(), &[]).0.exits(0);
    let (root, _) = machine.check_out_again("moved");
    machine.run(&root, &[]).0.exits(0).says("none in MOVED");
}

#[test]
fn what_known_plugins_made_moves_with_the_checkout() {
    let machine = Machine::new(with_worklets(&[
        (
            "babel.config.js",
            "module.exports = { plugins: [['module:worklets-0.8.3/plugin', { disableSourceMaps: true }]] };",
        ),
        ("a.test.js", "function sum() { 'worklet'; } test(sum.__initData.location, () => {});"),
    ]));
    machine.run(machine.project.root(), &[]).0.exits(0).says("/project/a.test.js");
    let (root, _) = machine.check_out_again("moved");
    let replies = || {
        let holds_code = |entry: &PathBuf| {
            String::from_utf8_lossy(&fs::read(entry).unwrap()).contains("\u{1}/a.test.js")
        };
        let entries = machine.project.cache_entries().into_iter().filter(holds_code);
        entries.map(|entry| fs::metadata(entry).unwrap().ino()).collect::<Vec<_>>()
    };
    let published = replies();
    assert_eq!(published.len(), 1);
    machine.run(&root, &[]).0.exits(0).says("/moved/a.test.js");
    // Had Babel run again, its reply would have been written again.
    assert_eq!(replies(), published);
}

#[test]
fn a_new_file_beside_a_root_of_module_resolver_starts_no_node() {
    let config = "module.exports = { plugins: [['module-resolver', { root: ['./src'] }]] };";
    let project = with_tools(&[
        ("babel.config.js", config),
        ("src/a.test.js", "test('t', () => expect(require('value')).toBe(1));"),
        ("src/value.js", "module.exports = 1;"),
    ]);
    let machine = Machine::new(project);
    machine.run(machine.project.root(), &[]).0.exits(0);
    machine.project.write("src/notes.ts", "");
    assert_eq!(machine.run(machine.project.root(), &[]).1, 0);
}
