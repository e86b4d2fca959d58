//! Bazel's ways of choosing tests.

use argus_e2e::bazel::Server;
use serde_json::Value;

fn passed_titles(server: &Server, shard: u32) -> Vec<String> {
    let logs = server.output(&format!("testlogs/contract/sharded/five.test.ts/shard_{shard}_of_2"));
    let mut command = std::process::Command::new(argus_e2e::binary("argus-aggregate"));
    let report: Value = argus_e2e::Run::of(command.arg("--json").arg(logs)).exits(0).json();
    let tests = report["testResults"][0]["assertionResults"].as_array().unwrap().iter();
    let passed = tests.filter(|test| test["status"] == "passed");
    passed.map(|test| test["title"].as_str().unwrap().to_owned()).collect()
}

pub(crate) fn filters_and_shards_select_tests(server: &Server) {
    let both_shards = || {
        let shards = [1, 2].map(|shard| passed_titles(server, shard));
        let mut all = shards.concat();
        all.sort();
        (all, shards.iter().all(|shard| !shard.is_empty()))
    };
    let (all, is_shared) = both_shards();
    assert_eq!(all, ["case 1", "case 2", "case 3", "case 4", "case 5"]);
    assert!(is_shared);

    // The red test has no such name, so it is skipped and its file passes.
    let targets = ["//contract:sharded", "//failing:tests/red.test.ts"];
    server.test(&["--test_filter=case [24]", targets[0], targets[1]]).exits(0);
    assert_eq!(both_shards().0, ["case 2", "case 4"]);
}
