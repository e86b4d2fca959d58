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

/// A line's count is that of its busiest statement. Bazel sums that over the tests, and `argus`
/// takes it from the sums, so only whether a line was hit has to agree.
pub(crate) fn without_line_counts(lcov: &str) -> Vec<&str> {
    let is_hit = |line: &str| line.starts_with("DA:") && !line.ends_with(",0");
    lcov.lines()
        .map(|line| if is_hit(line) { line.split(',').next().unwrap() } else { line })
        .collect()
}

pub(crate) fn lcov_is_the_standalone_one(server: &Server, project: &Project) {
    let arguments = ["--combined_report=lcov", "--instrumentation_filter=^//", "//cart:tests"];
    let [bazel, standalone] = both_reports(server, project, &arguments, "cart/");
    assert_eq!(bazel, standalone);
    let tax = bazel.split("end_of_record").find(|record| record.contains("SF:tax/tax.ts")).unwrap();
    assert!(tax.contains("DA:4,2\nDA:5,0\n"), "{tax}");
}
