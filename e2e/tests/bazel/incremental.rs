//! What runs again, and what does not.

use argus_e2e::{Project, bazel::Server};

pub(crate) const PASSING: [&str; 11] = [
    "//asking:tests/computed.test.ts",
    "//asking:tests/fixture.test.ts",
    "//cart:tests/label.test.ts",
    "//cart:tests/total.test.ts",
    "//contract:sharded/five.test.ts",
    "//generated:tests/copy",
    "//generated:tests/version.test.ts",
    "//setup:debug/settings.test.ts",
    "//setup:release/settings.test.ts",
    "//store:tests/store.test.ts",
    "//third_party:tests/npm.test.ts",
];

pub(crate) fn everything_passes_and_then_nothing_runs(server: &Server) {
    let first = server.test(&["//..."]);
    first.exits(0);
    assert_eq!(first.executed("TestRunner"), PASSING);
    let runners_for = |mnemonic| {
        let spawns = first.spawns.iter().filter(|it| it.target_label == "//cart:tests.linked");
        spawns.filter(|it| it.mnemonic == mnemonic).map(|it| &it.runner).collect::<Vec<_>>()
    };
    assert_eq!(runners_for("ArgusLink"), ["worker"]);
    assert_eq!(runners_for("ArgusCompile").len(), 1);

    let second = server.test(&["//..."]);
    second.exits(0).says("Executed 0 out of 11 tests");
    assert!(second.spawns.is_empty(), "{:?}", second.spawns);
}

pub(crate) fn an_edit_reruns_only_the_tests_that_import_it(server: &Server, project: &Project) {
    project.edit("tax/rates.json", "20", "25");
    let broken = server.test(&["//cart:tests"]);
    broken.exits(3).says("625");
    assert_eq!(broken.executed("TestRunner"), ["//cart:tests/total.test.ts"]);
    assert!(broken.executed("ArgusCompile").is_empty());
    project.edit("tax/rates.json", "25", "20");

    // The file is in the same library as label.ts, and it brings a new module with it.
    project.write("cart/a.ts", "export const zero = 0;\n");
    project.edit("cart/BUILD.bazel", "\"label.ts\"", "\"a.ts\", \"label.ts\"");
    project.edit("cart/total.ts", "import", "import { zero } from './a';\nimport");
    project.edit("cart/total.ts", ", 0)", ", zero)");
    let edited = server.test(&["//..."]);
    edited.exits(0);
    assert_eq!(edited.executed("TestRunner"), ["//cart:tests/total.test.ts"]);
}

pub(crate) fn the_worker_and_a_single_run_give_the_same_bytes(server: &Server) {
    let folder = server.output("bin/third_party/tests.linked");
    let outputs = ["prelude.js", "prelude.map.json", "bundles/third_party/npm.test.ts.json"];
    let take = || {
        outputs.map(|name| {
            let bytes = std::fs::read(folder.join(name)).unwrap();
            std::fs::remove_file(folder.join(name)).unwrap();
            bytes
        })
    };
    let from_worker = take();
    let run = server.run("build", &["--strategy=ArgusLink=sandboxed", "//third_party:tests"]);
    run.exits(0);
    assert!(
        run.spawns.iter().any(|it| it.mnemonic == "ArgusLink" && it.runner.ends_with("sandbox"))
    );
    assert!(take() == from_worker, "the outputs differ");

    let flags = ["--worker_sandboxing", "--experimental_worker_multiplex_sandboxing"];
    server.run("build", &[flags[0], flags[1], "//third_party:tests"]).exits(0);
    assert!(take() == from_worker, "a sandboxed worker's outputs differ");
}
