//! Runs that involve the project's own Jest, on the packages that `fixtures/mixed-suite` pins.

mod editors;
mod environments;
mod global_hooks;
mod hiding;
mod reporters;
mod routing;
mod snapshot_state;

use std::collections::BTreeMap;

use argus_e2e::Project;
use serde_json::Value;

fn mixed_suite() -> Project {
    Project::fixture("mixed-suite").with_packages()
}

/// The entries of a JSON report, by the file's name.
fn files_of(report: &Value) -> BTreeMap<&str, &Value> {
    let files = report["testResults"].as_array().unwrap();
    files.iter().map(|file| (file["argus"]["path"].as_str().unwrap(), file)).collect()
}
