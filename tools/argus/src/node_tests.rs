//! The test files that are known to need Node without running them.

use std::{collections::BTreeMap, fs};

use argus_config::{Project, Workspace};
use argus_core::{config::Dialect, glob::Globs, ports::TestFile};
use rayon::prelude::*;

use crate::error::Error;

/// Each such file, with its reason as a clause.
pub(crate) fn find(
    workspace: &Workspace,
    files: &[TestFile],
) -> Result<BTreeMap<TestFile, String>, Error> {
    let mut listed = Vec::new();
    for Project { config, .. } in &workspace.projects {
        listed.push(Globs::new(&config.discovery.node_tests, &config.root_dir)?);
    }
    let reason_of = |file: &TestFile| {
        let project = &workspace.projects[file.project];
        if listed[file.project].is_match(&file.name) {
            return Some("`nodeTests` names it".to_owned());
        }
        if project.config.runtime.dialect == Dialect::Vitest {
            return None;
        }
        // The engine that gets an unreadable file says what is wrong with it.
        let source = fs::read(workspace.root.join(&file.name)).unwrap_or_default();
        match docblock_environment(&String::from_utf8_lossy(&source)) {
            Some(name) if !is_plain(name) => {
                Some(format!("its docblock asks for the environment `{name}`"))
            }
            _ => project.environment.needs_node.clone(),
        }
    };
    Ok(files.par_iter().filter_map(|file| Some((file.clone(), reason_of(file)?))).collect())
}

/// Node's environment and React Native's give a test nothing but export conditions.
fn is_plain(environment: &str) -> bool {
    matches!(environment, "node" | "jest-environment-node")
        || environment.trim_end_matches(".js").ends_with("/jest/react-native-env")
}

/// The value of `@jest-environment`. As in Jest, it counts only at the start of a line, in a block
/// comment that is the first thing in the file.
fn docblock_environment(source: &str) -> Option<&str> {
    let opened = source.trim_start_matches('\u{feff}').trim_start().strip_prefix("/*")?;
    let (comment, _) = opened.split_once("*/")?;
    comment.lines().find_map(|line| {
        let text = line.trim_start().trim_start_matches('*');
        let mut words = text.split_whitespace();
        if words.next()? == "@jest-environment" { words.next() } else { None }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_pragma_in_the_first_comment_counts() {
        for source in [
            "/** @jest-environment jsdom */",
            "/* @jest-environment jsdom*/",
            "\u{feff}\r\n/**\r\n * Hello.\r\n * @jest-environment jsdom // why\r\n */",
            "/**\n * @jest-environment-options {}\n * @jest-environment jsdom\n */",
        ] {
            assert_eq!(docblock_environment(source), Some("jsdom"), "{source}");
        }
        for source in [
            "// @jest-environment jsdom",
            "/** Licence */ /** @jest-environment jsdom */",
            "import 'a'; /** @jest-environment jsdom */",
            "/** Not @jest-environment jsdom */",
        ] {
            assert_eq!(docblock_environment(source), None, "{source}");
        }
    }
}
