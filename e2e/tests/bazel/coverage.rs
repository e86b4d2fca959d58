//! `bazel coverage`, with no Java tool.

use argus_e2e::{Project, bazel::Server};

/// Bazel's combined report, and that of `argus` on the files that match `pattern`.
pub(crate) fn both_reports(
    server: &Server,
    project: &Project,
    arguments: &[&str],
    pattern: &str,
) -> [String; 2] {
    server.run("coverage", arguments).exits(0);
    project.argus(&["--ci", "--coverage", pattern]).exits(0);
    [server.read("out/_coverage/_coverage_report.dat"), project.read("coverage/lcov.info")]
}

pub(crate) fn lcov_is_the_standalone_one(server: &Server, project: &Project) {
    let arguments = ["--combined_report=lcov", "--instrumentation_filter=^//", "//cart:tests"];
    let [bazel, standalone] = both_reports(server, project, &arguments, "cart/");
    assert_eq!(bazel, standalone);
    let tax = bazel.split("end_of_record").find(|record| record.contains("SF:tax/tax.ts")).unwrap();
    assert!(tax.contains("DA:4,2\nDA:5,0\n"), "{tax}");
}

pub(crate) fn a_generated_file_is_reported(server: &Server) {
    let flag = "--experimental_collect_code_coverage_for_generated_files";
    server.run("coverage", &["--combined_report=lcov", flag, "//generated:tests"]).exits(0);
    let report = server.read("out/_coverage/_coverage_report.dat");
    assert!(report.contains("SF:generated/version.ts\nFNF:0\nFNH:0\nDA:1,2\n"), "{report}");
}
