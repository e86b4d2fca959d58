//! One project under real Jest and under Argus: every test has the same name and status.

use std::collections::BTreeMap;

use argus_e2e::{Project, vms};
use serde_json::Value;

fn file_statuses(report: &Value) -> BTreeMap<&str, &Value> {
    let files = report["testResults"].as_array().unwrap();
    files.iter().map(|file| (file["name"].as_str().unwrap(), &file["status"])).collect()
}

#[test]
fn argus_and_jest_agree_on_every_test() {
    let project = Project::fixture("jest-parity").with_packages();
    let reference = project.jest(&["--json"]).exits(1).json();
    let expected = project.statuses(&reference);
    let tests: Vec<_> = expected.values().flatten().collect();
    for (name, status) in &tests {
        assert_eq!(status == "failed", name.contains("FAILS"), "Jest: {name} {status}");
    }
    let failing = tests.iter().filter(|(_, status)| status == "failed").count();
    assert!(failing > 0 && failing * 3 >= tests.len(), "{failing} of {} fail", tests.len());

    for vm in vms() {
        // Two of the files do not load, which is worse than a failed test.
        let report = project.argus_on(vm, &["--ci", "--json"]).exits(2).json();
        assert_eq!(file_statuses(&report), file_statuses(&reference), "on {}", vm.engine);
        for (file, tests) in project.statuses(&report) {
            assert_eq!(tests, expected[&file], "{file} on {}", vm.engine);
        }
    }
}
