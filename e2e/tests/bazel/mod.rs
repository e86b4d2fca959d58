//! The rules on real Bazel. Starting a server is the slow part, so each test has many steps.

mod app;
mod babel;
mod contract;
mod coverage;
mod fetching;
mod incremental;
mod locks;
mod monorepo;
mod node;
mod presets;
mod random_edits;
mod react_native_app;
mod registries;
mod remote;
mod secrets;
mod snapshots;
mod under_jest;
mod verdicts;

use argus_e2e::{
    bazel::{Bazel, Server, module},
    binary, repository,
};

/// `letter` goes in a file name.
fn daily_work(bazel: Bazel, letter: char) {
    let project = module("consumer");
    let server = Server::start(bazel, project.root());
    incremental::everything_passes_and_then_nothing_runs(&server);
    incremental::an_edit_reruns_only_the_tests_that_import_it(&server, &project);
    incremental::the_worker_and_a_single_run_give_the_same_bytes(&server);
    verdicts::failures_and_crashes_are_told_apart(&server);
    verdicts::all_logs_merge_into_one_report(&server, &project);
    verdicts::an_undeclared_import_fails_without_a_sandbox(&server);
    verdicts::odd_names_stay_text(&server, &project, letter);
    verdicts::trials_are_arguments_of_a_test(&server, &project);
    verdicts::a_target_of_rules_js_brings_what_it_depends_on(&server, &project);
    contract::filters_and_shards_select_tests(&server);
    snapshots::only_the_update_target_writes(&server, &project);
    coverage::lcov_is_the_standalone_one(&server, &project);
    coverage::a_generated_file_is_reported(&server);
    under_jest::both_engines_are_full_citizens(&server, &project);
    fetching::a_vm_comes_from_a_manifest_or_an_archive(&server, &project);
    node::a_release_is_the_one_on_path_or_a_checked_download(&server, &project);
    fetching::packages_come_from_the_users_registry_and_are_checked(&server, &project);
    registries::no_scope_and_no_path_is_asked_of_a_stranger(&server, &project);
    locks::a_folder_is_copied_with_its_dependencies(&server, &project);
    locks::sync_records_the_install_and_its_hashes(&server, &project);
}

#[test]
fn daily_work_on_the_newest_bazel() {
    daily_work(Bazel::newest(), 'é');
}

#[test]
fn daily_work_on_the_oldest_bazel() {
    // Bazel 7 does not start a test whose name is not ASCII.
    daily_work(Bazel::oldest(), 'e');
}

/// Lets the repository rule that runs Cargo find everything already built.
fn warm_target() -> String {
    let tool = binary("argus-test");
    format!("--repo_env=CARGO_TARGET_DIR={}", tool.ancestors().nth(2).unwrap().display())
}

#[test]
fn our_own_root_passes_with_tools_built_by_cargo() {
    let server = Server::start(Bazel::newest(), repository());
    let run = server.test(&[&warm_target(), "//..."]);
    run.exits(0);
    assert!(!run.executed("TestRunner").is_empty());
}
