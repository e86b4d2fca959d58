//! `bazel coverage`, with no Java tool.

use argus_e2e::{Project, bazel::Server};

/// Compares Bazel's report with that of `argus` on the files that match `pattern`, and returns it.
pub(crate) fn same_lcov(
    server: &Server,
    project: &Project,
    arguments: &[&str],
    pattern: &str,
) -> String {
    server.run("coverage", arguments).exits(0);
    let combined = server.read("out/_coverage/_coverage_report.dat");

    project.argus(&["--ci", "--coverage", pattern]).exits(0);
    assert_eq!(combined, project.read("coverage/lcov.info"));
    combined
}

pub(crate) fn lcov_is_the_standalone_one(server: &Server, project: &Project) {
    let arguments = ["--combined_report=lcov", "--instrumentation_filter=^//", "//cart:tests"];
    let lcov = same_lcov(server, project, &arguments, "cart/");
    let tax = lcov.split("end_of_record").find(|record| record.contains("SF:tax/tax.ts")).unwrap();
    assert!(tax.contains("DA:4,2\nDA:5,0\n"), "{tax}");
}
