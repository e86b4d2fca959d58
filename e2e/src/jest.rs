//! Real Jest as the judge of what Argus should report.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Project, Run};

impl Project {
    /// Runs the project's own Jest.
    pub fn jest(&self, arguments: &[&str]) -> Run {
        let mut command = self.command(self.path("node_modules/.bin/jest"));
        let flags = ["--ci", "--runInBand", "--no-watchman", "--cacheDirectory"];
        Run::of(command.args(flags).arg(self.cache_directory().join("jest")).args(arguments))
    }

    /// Each file of a Jest-shaped report, by name, with the full name and status of its tests.
    pub fn statuses(&self, report: &Value) -> BTreeMap<String, Vec<(String, String)>> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let root = format!("{}/", self.root().display());
        let of_file = |file: &Value| {
            let tests = file["assertionResults"].as_array().unwrap().iter();
            let tests = tests.map(|test| (text(&test["fullName"]), text(&test["status"])));
            (text(&file["name"]).replacen(&root, "", 1), tests.collect())
        };
        report["testResults"].as_array().unwrap().iter().map(of_file).collect()
    }
}
