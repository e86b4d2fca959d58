//! The folders that are searched besides `node_modules`, and the paths that patterns see.

use argus_e2e::{Project, Run, binary};

use super::{expecting, write_places};

#[test]
fn the_packages_that_pnpm_hoists_are_found_after_the_projects_own() {
    let states = [
        ("virtualStoreDir: .pnpm\n", "node_modules/.pnpm"),
        ("{\r\n  \"virtualStoreDir\": \"../store\",\r\n  \"pendingBuilds\": []\r\n}", "store"),
    ];
    for (state, store) in states {
        let hoisted = format!("{store}/node_modules/greeter/index.js");
        let project = Project::with_files(&[
            ("package.json", r#"{"jest": {"modulePaths": ["src"]}}"#),
            ("a.test.js", &expecting(&[("greeter", &hoisted), ("config", "src/config.js")])),
        ]);
        let shadowed = format!("{store}/node_modules/config/index.js");
        write_places(&project, &[&hoisted, &shadowed, "src/config.js"]);
        // Only the usual store is found without the state file, which a build system leaves out.
        project.argus(&[]).exits(i32::from(store == "store"));

        project.write("node_modules/.modules.yaml", state);
        project.argus(&[]).exits(0).says("2 passed");
    }
}

#[test]
fn node_path_is_searched_and_stays_out_of_the_portable_config() {
    let project = Project::with_files(&[("a.test.js", &expecting(&[("shared", "one/shared.js")]))]);
    write_places(&project, &["one/shared.js", "../two/shared.js"]);
    let with_path = |path: &str, arguments: &[&str]| {
        Run::of(project.command(binary("argus")).env("NODE_PATH", path).args(arguments))
    };
    with_path("missing::one:../two", &[]).exits(0);
    with_path("../two:one", &[]).exits(1).says("../two/shared.js");
    with_path("", &[]).exits(1).says("Cannot find module 'shared'");
    with_path("../two", &["--showConfig"]).exits(0).never_says("two");
}

#[test]
fn patterns_and_globs_see_the_real_path() {
    let project = Project::with_files(&[
        ("../mobile/package.json", "{}"),
        ("../mobile/src/red.test.js", "test('red', () => { throw new Error('red'); });"),
        ("../mobile/src/project/old.test.js", "broken("),
    ]);
    let run = |config: &str, arguments: &[&str]| {
        project.write("../mobile/jest.config.json", config);
        Run::of(
            project.command(binary("argus")).current_dir(project.path("../mobile")).args(arguments),
        )
    };
    for config in [
        r#"{"testMatch": ["**/mobile/src/*.test.js"]}"#,
        r#"{"testRegex": "/mobile/src/[^/]*$"}"#,
        r#"{"testPathIgnorePatterns": ["/project/"]}"#,
    ] {
        run(config, &[]).exits(1).says("red.test.js").never_says("old.test.js");
        let above = project.root().parent().unwrap().to_str().unwrap();
        run(config, &["--showConfig"]).exits(0).never_says(above);
    }
}
