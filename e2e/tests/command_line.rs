//! The flags that choose which files run, and how.

use std::fs;

use argus_e2e::{Project, Run, binary, repository};

const PASSES: &str = "test('passes', () => {});";
const FAILS: &str = "test('fails', () => expect(1).toBe(2));";

/// The names that `--listTests` gives, joined by spaces.
#[track_caller]
fn listed(project: &Project, arguments: &[&str]) -> String {
    let run = project.argus(&[&["--listTests"], arguments].concat());
    let root = format!("{}/", project.root().display());
    let names = run.exits(0).stdout.lines().map(|path| path.strip_prefix(&root).unwrap());
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_pattern_is_a_path_a_glob_or_a_regular_expression() {
    let names =
        ["app/[id].test.tsx", "app/(tabs)/home.test.ts", "src/Cart.test.js", "src/app.spec.js"];
    let project = Project::with_files(&names.map(|name| (name, PASSES)));
    let absolute = project.path("src/Cart.test.js");
    for (pattern, expected) in [
        ("cart", "src/Cart.test.js"),
        (r"\.tsx?$", "app/(tabs)/home.test.ts app/[id].test.tsx"),
        ("app/[id].test.tsx", "app/[id].test.tsx"),
        ("app/(tabs)", "app/(tabs)/home.test.ts"),
        ("./app", "app/(tabs)/home.test.ts app/[id].test.tsx"),
        ("/src/", "src/Cart.test.js src/app.spec.js"),
        ("**/*.spec.js", "src/app.spec.js"),
        ("*.{tsx,jsx}", "app/[id].test.tsx"),
        (absolute.to_str().unwrap(), "src/Cart.test.js"),
    ] {
        assert_eq!(listed(&project, &[pattern]), expected, "{pattern}");
    }
    assert_eq!(listed(&project, &["--testPathPattern=spec", "cart"]), listed(&project, &["src"]));
    assert_eq!(listed(&project, &["--testMatch", "**/*.tsx"]), "app/[id].test.tsx");
    assert_eq!(listed(&project, &["--runTestsByPath", "src/app.spec.js"]), "src/app.spec.js");
    project.argus(&["--runTestsByPath", "src/app"]).exits(2).says("src/app is not one of");
    project.argus(&["a("]).exits(2).says("not a valid pattern");
}

#[test]
fn a_path_names_its_own_project_from_outside_any_other() {
    let project = Project::with_files(&[]);
    let mut command = project.command(binary("argus"));
    Run::of(command.current_dir(repository()).arg("fixtures/example")).exits(0).says("11 passed");
}

#[test]
fn no_match_is_an_error_unless_it_is_allowed() {
    let project = Project::with_files(&[("a.test.js", PASSES)]);
    project.argus(&["nothing"]).exits(2).says("no tests found").says("`nothing`");
    project.argus(&["--findRelatedTests", "tpyo.js"]).exits(2).says("there is no file `tpyo.js`");
    let run = project.argus(&["nothing", "--pass-with-no-tests", "--json"]);
    assert_eq!(run.exits(0).json()["numTotalTests"], 0);
    Project::with_files(&[]).argus(&[]).exits(2).says("no file in");
}

#[test]
fn bad_flags_exit_2_and_flags_of_jest_are_explained() {
    let project = Project::with_files(&[("a.test.js", PASSES)]);
    for flag in
        ["--nonsense", "--shard=3/2", "--maxWorkers=0", "--timeout=0", "-t=(", "--engine=v8"]
    {
        project.argus(&[flag]).exits(2).says("error");
    }
    project.argus(&["--runner", "runner.js"]).exits(2).says("--runner is not supported");
    let usual = ["--watchAll=false", "--forceExit", "--run-in-band", "--ci", "--no-coverage"];
    project.argus(&usual).exits(0).says("--forceExit has no effect").says("1 passed");
}

#[test]
fn shards_cover_every_file_once() {
    let names: Vec<_> = (0..7).map(|index| format!("{index}.test.js")).collect();
    let project =
        Project::with_files(&names.iter().map(|it| (it.as_str(), PASSES)).collect::<Vec<_>>());
    let shards = ["1/3", "2/3", "3/3"].map(|shard| listed(&project, &["--shard", shard]));
    assert_eq!(shards.each_ref().map(|shard| shard.split(' ').count()), [3, 2, 2]);
    let mut all: Vec<_> = shards.iter().flat_map(|shard| shard.split(' ')).collect();
    all.sort_unstable();
    assert_eq!(all, names);
    project.argus(&["--shard=1/3"]).exits(0).says("3 passed");
}

#[test]
fn changes_select_the_tests_that_they_affect() {
    let project = Project::with_files(&[
        ("a.test.js", "require('./a'); test('a', () => {});"),
        ("b.test.js", "require('./b'); test('b', () => {});"),
        ("a.js", "require('./deep é');"),
        ("b.js", ""),
        ("deep é.js", ""),
    ]);
    let git = |line: &str| {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        Run::of(project.command("git").args(identity).args(line.split(' '))).exits(0);
    };
    assert_eq!(listed(&project, &["--findRelatedTests", "deep é.js"]), "a.test.js");
    let measured =
        project.argus(&["--findRelatedTests", "a.js", "--coverage", "--coverageReporters=text"]);
    measured.exits(0).says(" a.js").never_says("deep");
    project.argus(&["--onlyChanged"]).exits(2).says("git");
    for line in ["init -q", "add .", "commit -qm first", "tag base"] {
        git(line);
    }
    project.argus(&["--onlyChanged"]).exits(0).says("No tests found");

    project.write("deep é.js", "// edited");
    assert_eq!(listed(&project, &["-o"]), "a.test.js");
    git("commit -qam second");
    project.write("c.test.js", FAILS);
    assert_eq!(listed(&project, &["-o"]), "c.test.js");
    assert_eq!(listed(&project, &["--lastCommit"]), "a.test.js");
    assert_eq!(listed(&project, &["--changedSince", "base"]), "a.test.js c.test.js");
    project.argus(&["--changedSince=base"]).exits(1);
    project.argus(&["--changedSince=nowhere"]).exits(2).says("nowhere");

    fs::remove_file(project.path("c.test.js")).unwrap();
    project.write("__snapshots__/b.test.js.snap", "");
    assert_eq!(listed(&project, &["-o"]), "b.test.js");
    fs::remove_file(project.path("deep é.js")).unwrap();
    assert!(listed(&project, &["-o"]).contains("a.test.js"));
}

#[test]
fn bail_starts_no_more_files_and_failures_are_remembered() {
    let project =
        Project::with_files(&[("a.test.js", FAILS), ("b.test.js", FAILS), ("c.test.js", PASSES)]);
    let files_run = |flags: &[&str]| {
        let report = project.argus(&[&["-i", "--json"], flags].concat()).exits(1).json();
        report["testResults"].as_array().unwrap().len()
    };
    assert_eq!([files_run(&["--bail"]), files_run(&["--bail", "2"]), files_run(&[])], [1, 2, 3]);
    assert_eq!(listed(&project, &["--onlyFailures"]), "a.test.js b.test.js");
}

#[test]
fn projects_are_selected_by_name() {
    let config = r#"{"projects": [
        {"displayName": "one", "globals": {"N": 1}}, {"displayName": "two", "globals": {"N": 2}}
    ]}"#;
    let test = "test('n', () => expect(N).toBe(1));";
    let project = Project::with_files(&[("jest.config.json", config), ("a.test.js", test)]);
    project.argus(&[]).exits(1).says("1 failed, 1 passed");
    project.argus(&["--selectProjects", "one"]).exits(0);
    project.argus(&["--ignoreProjects", "one"]).exits(1);
    project.argus(&["--selectProjects", "three"]).exits(2).says("three");
}

#[test]
fn a_seed_repeats_a_shuffled_order() {
    let test = "for (let n = 0; n < 12; n++) test(`t${n}`, () => console.log(`<${n}>`));";
    let project = Project::with_files(&[("a.test.js", test)]);
    let order = |seed: &str| {
        let run = project.argus(&["--rerun", "--randomize", "--seed", seed]);
        let output = run.exits(0).says(seed).output();
        output.lines().filter(|line| line.trim().starts_with('<')).collect::<String>()
    };
    assert_eq!(order("-1234"), order("-1234"));
    assert_ne!(order("-1234"), order("5678"));
}

#[test]
fn flags_override_the_config_and_the_environment() {
    let project = Project::with_files(&[
        ("package.json", r#"{"jest": {"testTimeout": 100, "collectCoverage": true}}"#),
        ("slow.test.js", "test('slow', () => new Promise((done) => setTimeout(done, 200)));"),
        ("snap.test.js", "test('snap', () => expect(1).toMatchSnapshot()); test('x', () => x);"),
    ]);
    project.argus(&["slow", "--coverage=false"]).exits(1);
    assert!(!project.path("coverage").exists());
    project.argus(&["slow", "--testTimeout=300"]).exits(0);
    assert!(project.path("coverage/lcov.info").exists());
    let shown = project.argus(&["--showConfig", "--test-timeout", "7"]).exits(0).json();
    assert_eq!(shown["runtime"]["testTimeout"], 7);

    let in_ci = |flags: &[&str]| {
        Run::of(project.command(binary("argus")).env("CI", "true").args(["-t", "SNAP"]).args(flags))
    };
    in_ci(&[]).exits(1);
    in_ci(&["--ci=false"]).exits(0).says("written");
}

#[test]
fn completions_name_the_flags() {
    let project = Project::with_files(&[]);
    for shell in ["bash", "zsh", "fish"] {
        project.argus(&["completions", shell]).exits(0).says("changedSince").says("compare");
    }
    project.write("argus.bash", project.argus(&["completions", "bash"]).stdout);
    let script = r#"source argus.bash; COMP_WORDS=(argus --watchA); COMP_CWORD=1
        _argus argus --watchA argus; echo "${COMPREPLY[@]}""#;
    assert_eq!(Run::of(project.command("bash").args(["-c", script])).stdout, "--watchAll\n");
}

#[test]
fn init_sets_a_project_up_once() {
    let project = Project::with_files(&[("tsconfig.json", "{}")]);
    project.argus(&["init"]).exits(0).says("argus.config.json").says("argus-env.d.ts");
    assert!(project.read("package.json").contains(r#""test": "argus""#));
    project.argus(&[]).exits(0).says("1 passed").never_says("warning");

    project.write("argus.config.json", r#"{"timeout": 5}"#);
    project.argus(&["init"]).exits(2).says("already set up");
    assert_eq!(project.read("argus.config.json"), r#"{"timeout": 5}"#);

    let typed = Project::with_files(&[("tsconfig.json", "{}"), ("argus-env.d.ts", "// mine")]);
    typed.argus(&["init"]).exits(2).says("argus-env.d.ts already exists");
    assert!(!typed.path("argus.config.json").exists());
}

#[test]
fn a_command_after_a_flag_is_a_pattern_and_says_so() {
    let project = Project::with_files(&[("compare.test.js", "test('t', () => {});")]);
    project.argus(&["--ci", "compare"]).exits(0).says("write `argus compare` and then the flags");
    project.argus(&["--ci", "compare.test"]).exits(0).never_says("for the command");
}
