//! A tool's `fs`, `os` and `process` are the machine's, and the app's are not.

use std::{fs, process::Command, time::SystemTime};

use argus_e2e::{Project, Run, TestVm, binary, repository, vms};

fn with_test(body: &str) -> Project {
    let test = format!(
        "const fs = require('fs'), os = require('os'); test('t', async () => {{ {body}; }});"
    );
    Project::with_files(&[("a.test.js", &test)])
}

/// Runs the project's one file, which must pass.
#[track_caller]
fn is_cached(project: &Project) -> bool {
    project.argus(&["--json"]).exits(0).json()["testResults"][0]["argus"]["cached"] == true
}

fn can_wait(vm: &TestVm) -> bool {
    vm.has_host || vm.engine == "legacy"
}

#[test]
fn files_errors_and_facts_are_as_under_jest() {
    let project = Project::fixture("machine");
    for name in ["package.json", "package-lock.json"] {
        project
            .write(name, fs::read(repository().join("fixtures/jest-parity").join(name)).unwrap());
    }
    let project = project.with_packages();
    project.write("jest.config.json", r#"{"transform": {}}"#);
    let prepare = || Run::of(project.command("node").arg("prepare.cjs")).exits(0).output();
    prepare();
    let expected = project.statuses(&project.jest(&["--json"]).exits(1).json());
    assert_eq!(expected.len(), 3);
    for (name, status) in expected.values().flatten() {
        assert_eq!(status == "failed", name.starts_with("FAILS"), "Jest: {name} {status}");
    }
    for vm in vms().iter().filter(|vm| can_wait(vm)) {
        prepare();
        let run = project.argus_on(vm, &["--ci", "--json", "--hermes-only"]);
        assert_eq!(project.statuses(&run.exits(1).json()), expected, "{}", run.output());
    }
}

#[test]
fn a_golden_file_is_written_and_then_holds() {
    let project = with_test(
        "if (!fs.existsSync('golden')) fs.writeFileSync('golden', require('./value'));
         expect(require('./value')).toBe(fs.readFileSync('golden', 'utf8'))",
    );
    project.write("value.js", "module.exports = 'one';");
    assert_eq!([(); 3].map(|()| is_cached(&project)), [false, false, true]);
    assert_eq!(project.read("golden"), "one");
    project.write("value.js", "module.exports = 'two';");
    project.argus(&[]).exits(1);
}

#[test]
fn a_file_that_wrote_outside_its_own_folders_runs_every_time() {
    let own = "const own = fs.mkdtempSync(os.tmpdir() + '/own-');";
    for write in [
        "await fs.promises.appendFile('log', 'x')".to_owned(),
        format!(
            "{own} fs.appendFileSync(own + '/' + require('path').relative(fs.realpathSync(own), 'log'), 'x')"
        ),
        format!("{own} fs.writeFileSync(own + '/log', 'xx'); fs.renameSync(own + '/log', 'log')"),
    ] {
        let project = with_test(&write);
        assert!(!is_cached(&project) && !is_cached(&project), "{write}");
        assert_eq!(project.read("log"), "xx");
    }
}

#[test]
fn a_file_that_wrote_only_in_its_own_folder_is_cached_with_what_it_copied() {
    let project = with_test(
        "const own = fs.mkdtempSync(os.tmpdir() + '/t-');
         fs.copyFileSync('source.txt', own + '/made.js');
         expect(require(own + '/made.js')).toBe(2);
         fs.rmSync(fs.realpathSync(own), { recursive: true })",
    );
    project.write("source.txt", "module.exports = 2;");
    project.write("../scratch/unrelated/notes.js", "module.exports = 'private-text';");
    let scratch = fs::canonicalize(project.path("../scratch")).unwrap();
    let is_cached = || {
        let run = Run::of(project.command(binary("argus")).arg("--json").env("TMPDIR", &scratch));
        run.exits(0).json()["testResults"][0]["argus"]["cached"] == true
    };
    assert!(!is_cached() && is_cached());
    let mut search = Command::new("grep");
    Run::of(search.args(["-rla", "private-text"]).arg(project.cache_directory())).exits(1);
    project.write("source.txt", "module.exports = 3;");
    project.argus(&[]).exits(1);
}

#[test]
fn a_new_folder_that_a_test_can_see_is_a_write() {
    let project =
        with_test("fs.mkdtempSync('out/t-'); expect(fs.readdirSync('out').length).toBe(2)");
    project.write("out/other", "");
    project.argus(&[]).exits(0);
    project.argus(&[]).exits(1);

    let project = with_test(
        "fs.mkdtempSync(os.tmpdir() + '/mine-');
         expect(fs.readdirSync(os.tmpdir()).filter((it) => it.startsWith('mine-')).length).toBe(1)",
    );
    project.write("../scratch/other", "");
    let run =
        || Run::of(project.command(binary("argus")).env("TMPDIR", project.path("../scratch")));
    run().exits(0);
    run().exits(1);
}

#[test]
fn a_rewritten_module_is_read_again_after_a_reset() {
    for place in ["fs.mkdtempSync(os.tmpdir() + '/t-')", "__dirname"] {
        let project = with_test(&format!(
            "const file = {place} + '/made.js';
             const load = (code) => {{
               jest.resetModules();
               fs.writeFileSync(file, 'module.exports = ' + code);
               return require(file);
             }};
             expect([load('1'), load('2')]).toEqual([1, 2]);
             expect(() => load('(')).toThrow(SyntaxError)"
        ));
        for vm in vms().iter().filter(|vm| can_wait(vm)) {
            project.argus_on(vm, &["--hermes-only"]).exits(0);
        }
    }
}

#[test]
fn what_a_file_looked_at_is_an_input_wherever_it_is() {
    for look in [
        "expect(fs.readFileSync('../outside/a', 'utf8')).toBe('a')",
        "expect(fs.statSync('../outside/a').size).toBe(1)",
        "expect(fs.readdirSync('../outside')).toEqual(['a'])",
        "expect(fs.existsSync('../outside/b')).toBe(false)",
    ] {
        let project = with_test(look);
        project.write("../outside/a", "a");
        assert!(!is_cached(&project) && is_cached(&project), "{look}");
        project.write("../outside/a", "longer");
        project.write("../outside/b", "");
        project.argus(&[]).exits(1);
    }
}

#[test]
fn a_time_is_an_input_only_if_it_was_read() {
    for (field, holds) in [("size", true), ("mtimeMs", false)] {
        let project = with_test(&format!("expect(fs.statSync('a').{field}).toBeGreaterThan(0)"));
        project.write("a", "a");
        assert!(!is_cached(&project) && is_cached(&project));
        let earlier = SystemTime::now() - std::time::Duration::from_hours(1);
        fs::File::open(project.path("a")).unwrap().set_modified(earlier).unwrap();
        assert_eq!(is_cached(&project), holds, "{field}");
    }
}

#[test]
fn the_temporary_folder_follows_the_environment() {
    let project = with_test("process.env.TMPDIR = '/later'; expect(os.tmpdir()).toBe(__dirname)");
    let run = |folder: &str| {
        Run::of(project.command(binary("argus")).env("TMPDIR", project.path(folder)))
    };
    project.write("other/file", "");
    run("").exits(0);
    run("other").exits(1);
}

#[test]
fn what_cannot_be_served_exactly_takes_node() {
    let calls = [
        ("fs.readFileSync('pipe')", "the pipe or device"),
        ("fs.writeFileSync('pipe', 'x')", "the pipe or device"),
        ("fs.writeSync(1, 'x')", "the file descriptor 1"),
        ("fs.statSync('.', { bigint: true })", "the option 'bigint'"),
        ("fs.writeFileSync('new', ''); fs.statSync('new').mtimeMs", "the mtime of new"),
        (
            "const fd = fs.openSync('gone', 'w'); fs.rmSync('gone'); fs.writeSync(fd, 'x')",
            "stays open",
        ),
        ("os.cpus()", "os.cpus()"),
    ];
    for (call, reason) in calls {
        let project = with_test(&format!("try {{ {call}; }} catch {{}}"));
        Run::of(project.command("mkfifo").arg("pipe")).exits(0);
        project.argus(&["--hermes-only"]).never_says("PASS").says(reason);
    }
}

#[test]
fn a_write_takes_node_where_the_vm_cannot_wait() {
    let project = with_test("try { fs.writeFileSync('made', ''); } catch {}");
    for vm in vms().iter().map(|vm| project.stock_form_of(vm)) {
        let run = project.argus_on(&vm, &["--hermes-only"]);
        assert_eq!(run.output().contains("PASS"), can_wait(&vm), "{}", run.output());
        assert_eq!(fs::remove_file(project.path("made")).is_ok(), can_wait(&vm));
    }
}

#[test]
fn the_app_gets_none_of_it() {
    let project = with_test("require('./src/app')");
    for name in ["'fs'", "'node:fs/promises'", "'os'", "'module'", "['f', 's'].join('')"] {
        project.write("src/app.js", format!("require({name}).writeFileSync('made', '');"));
        project
            .argus(&[])
            .exits(1)
            .says("src/app.js imports Node's")
            .says("a device does not have");
        assert!(!project.path("made").exists());
    }
    project.edit("a.test.js", "test(", "jest.mock('fs'); test(");
    project.argus(&[]).exits(0);
    assert!(!project.path("made").exists());

    let project = with_test(
        "expect(process.platform).toBe(os.platform());
         expect(require('./src/app')()).toEqual([undefined, undefined, undefined])",
    );
    let app = "module.exports = () => [process.platform, process.arch, require('kit')()];";
    project.write("src/app.js", app);
    project
        .write("node_modules/kit/index.js", "module.exports = () => globalThis.process.platform;");
    for vm in vms() {
        project.argus_on(vm, &[]).exits(0);
    }
}
