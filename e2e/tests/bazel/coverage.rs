//! `bazel coverage`, with no Java tool.

use argus_e2e::{Project, bazel::Server};

/// Runs the targets under Bazel and the matching files under `argus`. Returns their one LCOV.
pub(crate) fn same_lcov(
    server: &Server,
    project: &Project,
    targets: &str,
    pattern: &str,
) -> String {
    let flags = ["--combined_report=lcov", "--instrumentation_filter=^//"];
    server.run("coverage", &[flags[0], flags[1], targets]).exits(0);
    let combined = server.read("out/_coverage/_coverage_report.dat");

    project.argus(&["--ci", "--coverage", pattern]).exits(0);
    assert_eq!(combined, project.read("coverage/lcov.info"));
    combined
}

pub(crate) fn lcov_is_the_standalone_one(server: &Server, project: &Project) {
    let lcov = same_lcov(server, project, "//cart:tests", "cart/");
    let tax = lcov.split("end_of_record").find(|record| record.contains("SF:tax/tax.ts")).unwrap();
    assert!(tax.contains("DA:4,2\nDA:5,0\n"), "{tax}");
}
