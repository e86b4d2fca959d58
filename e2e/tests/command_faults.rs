//! Signals, full disks, closed streams and damaged caches give the right verdict or a clear exit 2.

use std::{
    fs,
    os::unix::process::ExitStatusExt,
    process::{Command, Stdio},
    thread,
};

use argus_e2e::{Project, Run, binary, eventually};

/// One file passes and one fails, so that a run which loses either is noticed.
fn mixed() -> Project {
    Project::with_files(&[
        ("good.test.js", "test('good', () => expect(require('pkg')).toEqual({ n: 1 }));"),
        ("bad.test.js", "test('bad', () => expect(require('pkg')).toEqual({ n: 2 }));"),
        ("node_modules/pkg/index.js", "exports.n = 1;"),
    ])
}

#[track_caller]
fn has_the_true_verdicts(run: &Run) {
    run.exits(1).says("1 failed, 1 passed").says("bad.test.js:1");
}

fn shell(project: &Project, script: &str) -> Run {
    Run::of(project.command("sh").args(["-c", script]).arg(binary("argus")))
}

/// Each live process: its id, its parent's id and its command line.
fn processes() -> Vec<(u32, u32, String)> {
    let listing = Run::of(Command::new("ps").args(["-Aww", "-o", "pid=,ppid=,stat=,args="]));
    let process = |line: &str| {
        let mut fields = line.split_whitespace();
        let (id, parent) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        (!fields.next()?.starts_with('Z')).then(|| (id, parent, line.to_owned()))
    };
    listing.exits(0).stdout.lines().filter_map(process).collect()
}

fn vm_of(argus: u32) -> u32 {
    eventually("a VM starts", || {
        let is_vm =
            |(_, parent, line): &(u32, u32, String)| *parent == argus && line.contains(" -b ");
        processes().into_iter().find(is_vm).map(|(id, ..)| id)
    })
}

fn signal(name: &str, process: u32) {
    Run::of(Command::new("sh").arg("-c").arg(format!("kill -{name} {process}"))).exits(0);
}

#[test]
fn a_signal_leaves_no_vm_and_no_temporary_file() {
    let project = Project::with_files(&[("a.test.js", "test('spins', () => { for (;;); }, 1e9);")]);
    let temporary = project.path("tmp");
    fs::create_dir(&temporary).unwrap();
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1), ("KILL", 9)] {
        let mut command = project.command(binary("argus"));
        command.env("TMPDIR", &temporary).args(["--timeout", "600000"]).stdout(Stdio::null());
        let mut argus = command.spawn().unwrap();
        let vm = vm_of(argus.id());

        signal(name, argus.id());

        assert_eq!(argus.wait().unwrap().signal(), Some(number));
        eventually("the VM is gone", || processes().iter().all(|(id, ..)| *id != vm).then_some(()));
        let is_empty = || fs::read_dir(&temporary).unwrap().count() == 0;
        assert!(is_empty() || name == "KILL", "after SIG{name}");
        eventually("the temporary files are gone", || is_empty().then_some(()));
    }
}

#[test]
fn a_killed_vm_fails_only_its_own_file() {
    let project = Project::with_files(&[
        ("a.test.js", "test('spins', () => { for (;;); }, 1e9);"),
        ("b.test.js", "test('passes', () => {});"),
    ]);
    let argus = project.command(binary("argus")).arg("-i").stdout(Stdio::piped()).spawn().unwrap();
    signal("KILL", vm_of(argus.id()));
    let output = argus.wait_with_output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert_eq!(output.status.code(), Some(2));
    assert!(report.contains("SIGKILL") && report.contains("1 passed"), "{report}");
}

#[test]
fn a_full_disk_is_an_error_that_names_what_was_lost() {
    let project = mixed();
    let without_room =
        |flags: &str| shell(&project, &format!(r#"trap '' XFSZ; ulimit -f 0; exec "$0" {flags}"#));
    project.argus(&["good"]).exits(0);
    project.write("report.txt", "the last report");
    for flag in ["--junit", "--outputFile"] {
        without_room(&format!("good --json {flag} report.txt")).exits(2).says("report.txt");
        assert_eq!(project.read("report.txt"), "the last report");
    }
    shell(&project, r#""$0" good --json > /dev/full"#).exits(2);
    shell(&project, r#""$0" --listTests > /dev/full"#).exits(2).says("stdout");

    // With no room for any file, no program can be sealed. Nothing half-written may remain.
    project.argus(&["--clearCache"]).exits(0);
    without_room("").exits(2).says("error");
    has_the_true_verdicts(&project.argus(&[]));
}

#[test]
fn a_cache_that_cannot_be_written_changes_no_verdict() {
    // No user can make a folder inside a file, not even root.
    has_the_true_verdicts(&mixed().argus(&["--cacheDirectory", "package.json/cache"]));
}

#[test]
fn a_closed_stdout_keeps_the_verdict() {
    let project = mixed();
    for (pattern, code) in [("good", 0), ("bad", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Run::of(project.command(binary("argus")).arg(pattern).stdout(writer))
            .exits(code)
            .never_says("panicked");
        shell(&project, &format!(r#""$0" --rerun {pattern} >&- 2>&-"#)).exits(code);
    }
}

#[test]
fn runs_that_share_a_cache_agree() {
    let project = mixed();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| has_the_true_verdicts(&project.argus(&[])));
        }
    });
    has_the_true_verdicts(project.argus(&[]).says("cached"));
}

#[test]
fn damaged_cache_entries_are_rebuilt() {
    let project = mixed();
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| {
            let middle = bytes.len() / 2;
            bytes[middle] ^= 1;
        },
        Vec::clear,
    ];
    has_the_true_verdicts(&project.argus(&[]));
    for damage in damages {
        let entries = project.cache_entries();
        assert!(entries.len() > 3);
        for path in entries {
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes);
            fs::write(path, bytes).unwrap();
        }
        has_the_true_verdicts(project.argus(&[]).never_says("cached"));
    }
    has_the_true_verdicts(project.argus(&[]).says("cached"));
}
