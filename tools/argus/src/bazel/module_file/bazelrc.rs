//! Adds Argus's flags to `.bazelrc`, except those that the team has set.

use std::path::Path;

use argus_core::pins::Pin;

use super::paths::text_of;
use crate::{bazel::edit::appended, error::Error};

pub(super) const NAME: &str = ".bazelrc";

pub(super) fn text(root: &Path, vm: Option<&Pin>) -> Result<String, Error> {
    let engine = vm.map(|pin| pin.engine.to_string());
    let ours = [
        ("build", "--@rules_argus//rules:engine", engine.as_deref()),
        ("coverage", "--combined_report", Some("lcov")),
        ("coverage", "--coverage_report_generator", Some("@rules_argus//rules:lcov_merger")),
        ("coverage", "--experimental_collect_code_coverage_for_generated_files", Some("true")),
        ("test", "--test_output", Some("errors")),
    ];
    let flags = flags_in_force(root)?;
    let missing = ours.into_iter().filter(|(_, flag, _)| !flags.iter().any(|it| it == flag));
    let lines: String = missing
        .filter_map(|(verb, flag, value)| Some(format!("{verb} {flag}={}\n", value?)))
        .collect();
    let text = text_of(root, NAME)?;
    Ok(if lines.is_empty() { text } else { appended(&text, &lines) })
}

/// Those of the file and of its imports, except under a `--config` that people must ask for.
fn flags_in_force(root: &Path) -> Result<Vec<String>, Error> {
    let (mut names, mut lines) = (vec![NAME.to_owned()], Vec::<Vec<String>>::new());
    let mut next = 0;
    while let Some(name) = names.get(next) {
        next += 1;
        for line in text_of(root, name)?.replace("\r\n", "\n").replace("\\\n", "").lines() {
            let words = line.split([' ', '\t', '=', '"', '\'']).filter(|it| !it.is_empty());
            let words: Vec<_> = words.take_while(|it| !it.starts_with('#')).collect();
            if let ["import" | "try-import", path] = words[..] {
                let name = path.strip_prefix("%workspace%/").map(String::from);
                names.extend(name.filter(|it| !names.contains(it)));
            } else if !words.is_empty() {
                lines.push(words.into_iter().map(String::from).collect());
            }
        }
    }
    let is_chosen = |config: &str| {
        ["linux", "macos"].contains(&config)
            || lines.iter().any(|line| line.windows(2).any(|pair| pair == ["--config", config]))
    };
    let in_force =
        lines.iter().filter(|line| line[0].split_once(':').is_none_or(|it| is_chosen(it.1)));
    Ok(in_force.flatten().cloned().collect())
}
