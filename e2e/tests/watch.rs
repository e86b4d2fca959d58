//! `--watch`, on a real pseudo-terminal.

use std::{
    fs::{self, File},
    io::{Read, Write},
    os::unix::process::ExitStatusExt,
    process::{Child, ExitStatus},
    sync::{Arc, Mutex},
    thread,
};

use argus_e2e::{Project, Run, binary, eventually};
use nix::{
    pty::openpty,
    sys::{
        signal::{Signal, kill},
        termios::{LocalFlags, tcgetattr},
    },
    unistd::Pid,
};

const CLEAR: &str = "\x1b[2J";

struct Terminal {
    argus: Child,
    keyboard: File,
    device: File,
    output: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    fn start(project: &Project, flag: &str) -> Self {
        let pty = openpty(None, None).unwrap();
        let (keyboard, device) = (File::from(pty.master), File::from(pty.slave));
        let stream = || device.try_clone().unwrap();
        let mut command = project.command(binary("argus"));
        command.arg(flag).env("NO_COLOR", "1").stdin(stream()).stdout(stream()).stderr(stream());
        let output = Arc::<Mutex<Vec<u8>>>::default();
        let (mut screen, sink) = (keyboard.try_clone().unwrap(), output.clone());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut buffer) {
                sink.lock().unwrap().extend(&buffer[..length]);
            }
        });
        Self { argus: command.spawn().unwrap(), keyboard, device, output }
    }

    fn screen(&self) -> String {
        let output = String::from_utf8_lossy(&self.output.lock().unwrap()).into_owned();
        output.rsplit(CLEAR).next().unwrap().to_owned()
    }

    /// Waits for a new, finished screen that shows all of `texts` and none of those marked `!`.
    #[track_caller]
    fn shows(&self, texts: &[&str]) {
        eventually(&format!("the screen shows {texts:?}"), || {
            let screen = self.screen();
            let holds = |text: &&str| match text.strip_prefix('!') {
                Some(text) => !screen.contains(text),
                None => screen.contains(text),
            };
            (screen.contains("q quit") && texts.iter().all(holds)).then_some(())
        });
        self.output.lock().unwrap().clear();
    }

    fn press(&self, keys: &str) {
        (&self.keyboard).write_all(keys.as_bytes()).unwrap();
    }

    fn ends(&mut self) -> ExitStatus {
        let status = eventually("the watch ends", || self.argus.try_wait().unwrap());
        let flags = tcgetattr(&self.device).unwrap().local_flags;
        assert!(flags.contains(LocalFlags::ECHO | LocalFlags::ICANON), "the terminal is left raw");
        status
    }
}

impl Drop for Terminal {
    #[expect(clippy::print_stderr, reason = "it explains a failed test")]
    fn drop(&mut self) {
        self.argus.kill().ok();
        self.argus.wait().ok();
        if thread::panicking() {
            eprintln!("The screen:\n{}", self.screen());
        }
    }
}

fn project() -> Project {
    Project::with_files(&[
        ("sum.test.js", "test('adds', () => expect(require('./src/sum')(1, 2)).toBe(3));"),
        ("src/sum.js", "module.exports = (a, b) => a + b;"),
        ("word.test.js", "test('greets', () => {}); test('waves', () => {});"),
    ])
}

#[test]
fn a_save_reruns_the_files_that_it_affects() {
    let project = project();
    let mut terminal = Terminal::start(&project, "--watch");
    terminal.shows(&["3 passed"]);

    project.edit("src/sum.js", "+", "-");
    terminal.shows(&["1 failed", "sum.test.js", "!word.test.js"]);
    project.write("src/sum.js", "module.exports = (a, b) =>");
    terminal.shows(&["SyntaxError", "src/sum.js"]);
    fs::remove_dir_all(project.path("src")).unwrap();
    terminal.shows(&["Cannot find module"]);
    project.write("src/sum.js", "module.exports = (a, b) => b + a;");
    terminal.shows(&["1 passed", "!word.test.js"]);
    project.edit("src/sum.js", "+", "*");
    terminal.shows(&["1 failed"]);

    project.write("new/folder/late.test.js", "test('late', () => {});");
    terminal.shows(&["late.test.js", "1 failed, 1 passed", "!word.test.js"]);
    fs::remove_file(project.path("sum.test.js")).unwrap();
    terminal.shows(&["!sum.test.js"]);

    project.write("jest.config.json", "{ broken");
    terminal.shows(&["error", "jest.config.json"]);
    project.write("jest.config.json", r#"{"testMatch": ["**/word.*"]}"#);
    terminal.shows(&["2 passed", "!late.test.js"]);

    terminal.press("q");
    assert_eq!(terminal.ends().code(), Some(0));
}

#[test]
fn the_keys_of_jest_choose_what_runs() {
    let project = project();
    project.write("snap.test.js", "test('snap', () => expect(1).toMatchSnapshot());");
    let mut terminal = Terminal::start(&project, "--watchAll");
    terminal.shows(&["4 passed", "1 written"]);

    project.edit("snap.test.js", "(1)", "(2)");
    terminal.shows(&["1 failed, 3 passed", "cached", "press `u`"]);
    terminal.press("f");
    terminal.shows(&["failing files", "snap.test.js", "!sum.test.js"]);
    terminal.press("u");
    terminal.shows(&["1 updated"]);
    assert!(project.read("__snapshots__/snap.test.js.snap").contains("`2`"));
    terminal.press("a");
    terminal.shows(&["all files", "4 passed"]);
    terminal.press("\r");
    terminal.shows(&["4 passed", "!cached"]);

    terminal.press("pworx\x7fd\r");
    terminal.shows(&["path /word/", "2 passed", "!sum.test.js"]);
    terminal.press("t(\r");
    terminal.shows(&["not a valid pattern"]);
    terminal.press("twav\r");
    terminal.shows(&["path /word/, name /wav/", "1 skipped, 1 passed"]);
    terminal.press("c");
    terminal.shows(&["4 passed", "!/word/"]);

    kill(Pid::from_raw(terminal.argus.id().cast_signed()), Signal::SIGINT).unwrap();
    assert_eq!(terminal.ends().signal(), Some(2));
}

#[test]
fn it_starts_with_uncommitted_changes_and_a_save_ends_a_stuck_run() {
    let project = project();
    let script =
        "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm 1";
    Run::of(project.command("sh").args(["-c", script])).exits(0);
    project.edit("word.test.js", "waves", "nods");
    project.write(".git/info/exclude", "*.json");
    project.write("argus.config.json", r#"{"timeout": 600000, "testTimeout": 600000}"#);
    let terminal = Terminal::start(&project, "--watch");
    terminal.shows(&["2 passed", "!sum.test.js"]);

    project.write("src/sum.js", "for (;;);");
    eventually("the run starts", || (!terminal.output.lock().unwrap().is_empty()).then_some(()));
    project.write("src/sum.js", "module.exports = () => 3;");
    terminal.shows(&["sum.test.js", "1 passed"]);
}

#[test]
fn a_save_shows_the_files_that_ran_it_first_and_a_key_says_why() {
    let project = Project::with_files(&[
        ("a.test.js", "test('t', () => { require('./pair').first(); throw new Error('red'); });"),
        ("b.test.js", "test('t', () => { require('./pair').first(); });"),
        ("c.test.js", "test('t', () => { require('./pair').second(); });"),
        ("pair.js", "exports.first = () => 1; exports.second = () => 2;"),
    ]);
    let terminal = Terminal::start(&project, "--watch");
    terminal.shows(&["2 passed"]);

    project.edit("pair.js", "2", "3");
    let screen =
        eventually("the run ends", || Some(terminal.screen()).filter(|it| it.contains("q quit")));
    assert!(
        screen.find("PASS c.test.js").unwrap() < screen.find("FAIL a.test.js").unwrap(),
        "{screen}"
    );
    assert!(!screen.contains("b.test.js"), "{screen}");

    terminal.press("e");
    terminal.shows(&["ran: code that it ran in pair.js changed", "it did not pass last time"]);
}
