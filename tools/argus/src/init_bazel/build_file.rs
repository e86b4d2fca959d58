//! The BUILD file. Its globs select today's tests exactly, and new ones that are named like them.

use std::{collections::BTreeSet, fs, path::Path};

use argus_config::Workspace;
use argus_core::config::{DiscoveryConfig, ProjectConfig};

use crate::error::Error;

const NOT_SOURCES: [&str; 4] = ["android", "coverage", "ios", "node_modules"];
const NOT_IN_LIBRARY: [&str; 2] = ["**/__snapshots__/**", "**/node_modules/**"];

pub(super) struct Suite<'a> {
    pub name: String,
    pub config: &'a ProjectConfig,
    pub config_file: String,
    pub tests: Vec<String>,
}

pub(super) fn build_file(
    workspace: &Workspace,
    suites: &[Suite<'_>],
    has_packages: bool,
) -> Result<String, Error> {
    let root = &workspace.root;
    let sources = glob(&source_patterns(root, suites), &NOT_IN_LIBRARY.map(String::from).into());
    let mut library = vec![("name", string("hermes_sources")), ("srcs", sources)];
    if has_packages {
        library.push(("deps", "[\"@npm//:node_modules\"]".to_owned()));
    }
    let mut calls = vec![call("argus_library", &library)];

    let pinned_release = argus_provision::pinned_release(root)?;
    for suite in suites {
        let mut attributes = vec![
            ("name", string(&suite.name)),
            ("size", string("small")),
            ("srcs", test_glob(root, suite)?),
            ("config", string(&suite.config_file)),
        ];
        if !workspace.settings.env.is_empty() {
            let pairs = workspace.settings.env.iter();
            let pairs = pairs.map(|(name, value)| format!("{}: {}", string(name), string(value)));
            attributes.push(("env", format!("{{{}}}", lines(pairs, 1))));
        }
        attributes.extend(pinned_release.as_deref().map(|it| ("pinned_release", string(it))));
        attributes.push(("deps", "[\":hermes_sources\"]".to_owned()));
        calls.push(call("argus_test", &attributes));
    }
    let load = "load(\"@rules_argus//rules:defs.bzl\", \"argus_library\", \"argus_test\")";
    Ok(format!("{load}\n\n{}", calls.join("\n")))
}

/// A `**` at the root would walk `node_modules` and Bazel's own links, so each folder is named.
fn source_patterns(root: &Path, suites: &[Suite<'_>]) -> BTreeSet<String> {
    let extensions = || suites.iter().flat_map(|it| &it.config.resolve.module_file_extensions);
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| {
            let name = entry.file_name().into_string().ok().filter(|it| !it.starts_with('.'))?;
            if entry.path().is_dir() {
                let is_source = !NOT_SOURCES.contains(&&*name) && !name.starts_with("bazel-");
                return is_source.then(|| format!("{name}/**"));
            }
            let (_, extension) = name.rsplit_once('.')?;
            extensions().any(|known| known == extension).then(|| format!("*.{extension}"))
        })
        .collect()
}

/// The pattern that a test's name suggests, in the syntax that Bazel and micromatch share.
fn pattern_for(test: &str) -> Option<String> {
    let (stem, extension) = test.rsplit_once('.')?;
    let top = test.split_once('/').map(|(top, _)| top);
    let is_plain = |name: &str| name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    if !top.is_none_or(is_plain) {
        return None;
    }
    let folder = top.map(|top| format!("{top}/**/")).unwrap_or_default();
    if let Some(kind) = [".test", ".spec"].into_iter().find(|kind| stem.ends_with(kind)) {
        Some(format!("{folder}*{kind}.{extension}"))
    } else if top == Some("__tests__") {
        Some(format!("{folder}*.{extension}"))
    } else {
        test.contains("/__tests__/").then(|| format!("{folder}__tests__/**/*.{extension}"))
    }
}

fn test_glob(root: &Path, suite: &Suite<'_>) -> Result<String, Error> {
    let patterns = suite.tests.iter().filter_map(|test| pattern_for(test));
    let discovery = DiscoveryConfig {
        test_match: patterns.map(|pattern| format!("<rootDir>/{pattern}")).collect(),
        ..DiscoveryConfig::default()
    };
    let everything = ProjectConfig { discovery, ..ProjectConfig::default() };
    let mut exclude: BTreeSet<_> = argus_config::discover(root, &everything)?.into_iter().collect();
    exclude.retain(|name| !suite.tests.contains(name));
    exclude.insert("**/node_modules/**".to_owned());
    let include = suite.tests.iter().map(|test| pattern_for(test).unwrap_or_else(|| test.clone()));
    Ok(glob(&include.collect(), &exclude))
}

pub(super) fn string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

/// One item a line, inside brackets that stand `depth` levels in.
pub(super) fn lines(items: impl Iterator<Item = String>, depth: usize) -> String {
    let margin = "    ".repeat(depth);
    let items: Vec<_> = items.map(|item| format!("{margin}    {item},\n")).collect();
    format!("\n{}{margin}", items.concat())
}

fn glob(include: &BTreeSet<String>, exclude: &BTreeSet<String>) -> String {
    let list = |items: &BTreeSet<String>| match items.first() {
        Some(only) if items.len() == 1 => format!("[{}]", string(only)),
        _ => format!("[{}]", lines(items.iter().map(|item| string(item)), 2)),
    };
    let exclude = format!("exclude = {}", list(exclude));
    let arguments = [list(include), "allow_empty = True".to_owned(), exclude];
    format!("glob({})", lines(arguments.into_iter(), 1))
}

pub(super) fn call(rule: &str, attributes: &[(&str, String)]) -> String {
    let attributes = attributes.iter().map(|(name, value)| format!("{name} = {value}"));
    format!("{rule}({})\n", lines(attributes, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_glob_leaves_out_what_the_config_does() {
        let root = tempfile::tempdir().unwrap();
        let tests = ["(tabs)/a.test.ts", "a.spec.js", "src/__tests__/b.js", "src/x/c.test.tsx"];
        for name in tests.iter().chain(&["src/__tests__/helper.js"]) {
            argus_files::write_atomic(&root.path().join(name), "").unwrap();
        }
        let suite = Suite {
            name: String::new(),
            config: &ProjectConfig::default(),
            config_file: String::new(),
            tests: tests.map(String::from).into(),
        };

        let glob = test_glob(root.path(), &suite).unwrap().split_whitespace().collect::<String>();

        let include =
            r#""(tabs)/a.test.ts","*.spec.js","src/**/*.test.tsx","src/**/__tests__/**/*.js","#;
        let exclude = r#""**/node_modules/**","src/__tests__/helper.js","#;
        assert_eq!(glob, format!("glob([{include}],allow_empty=True,exclude=[{exclude}],)"));
    }
}
