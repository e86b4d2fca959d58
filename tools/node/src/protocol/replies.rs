//! What Node sends.

use argus_core::worklets::WorkletRules;
use std::sync::Arc;
use std::{collections::BTreeMap, path::PathBuf};

use argus_core::{
    config::SyntaxConfig,
    coverage::{Counters, CoverageMap},
    question::EnvironmentGlobals,
    result::{Failure, LogEntry, TestResult},
    snapshot::SnapshotReport,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, value::RawValue};
use ts_rs::TS;

/// One line from Node. A request ends with its reply or its error.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Message {
    Reply(#[ts(type = "unknown")] Box<RawValue>),
    Error(String),
    Notes(Vec<Note>),
    FileStarted(usize),
    FileFinished(usize, Box<ReportedFile>),
}

/// Something that a reply rests on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Note {
    /// The content of this file.
    File(PathBuf),
    /// Whether this is a file, a folder or nothing.
    Presence(PathBuf),
    /// The names in this folder.
    Listing(PathBuf),
    /// Where this path leads, through its links.
    RealPath(PathBuf),
    Variable(String),
    /// Whether this variable is set.
    VariablePresence(String),
    /// Which variables are set.
    VariableNames(()),
    /// The code set this variable.
    Assigned(String, String),
    /// The code did something whose result cannot be checked later.
    Untracked(String),
}

/// Node ends in place of a reply.
#[derive(Deserialize, TS)]
pub enum Never {}

/// Jest's result for one file.
#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct ReportedFile {
    pub jest_version: String,
    pub duration_ms: u64,
    pub tests: Vec<TestResult>,
    pub errors: Vec<Failure>,
    pub logs: Vec<LogEntry>,
    pub snapshots: SnapshotReport,
    pub coverage: Counters,
    pub coverage_maps: BTreeMap<String, CoverageMap>,
}

#[derive(Default, Deserialize, TS)]
#[serde(default)]
pub struct VitestConfig {
    pub root: Option<String>,
    pub aliases: Vec<ViteAlias>,
    pub conditions: Vec<String>,
    pub extensions: Option<Vec<String>>,
    pub define: Map<String, Value>,
    pub plugins: Vec<String>,
    pub test: Map<String, Value>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ViteAlias {
    pub find: String,
    pub replacement: String,
    pub is_pattern: bool,
}

/// What a `testEnvironment` turned out to do.
#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Findings {
    pub has_dom: bool,
    pub conditions: Vec<String>,
    pub globals: EnvironmentGlobals,
    pub has_teardown: bool,
    /// Whether it does more than to set the same globals each time.
    pub is_live: bool,
    /// The first thing that it does and only Jest can serve, such as "reads the global `Date`".
    pub needs: Option<String>,
}

/// As much of a resolver as a portable config can hold.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResolverRules {
    pub ignore_exports_of: Vec<String>,
    pub plain_modules: Vec<String>,
    /// Whether the resolver does nothing else.
    pub is_complete: bool,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BabelPlan {
    pub profiles: Profiles,
    pub alias_rules: Option<AliasRules>,
    /// The keys of `babelPlugins` that name a plugin.
    pub used_choices: Vec<String>,
    /// Of the plugins and their options, if each is known to use a file's path only by quoting it.
    pub fingerprint: Option<String>,
}

/// What the options of `module-resolver` say.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AliasRules {
    /// The key and the targets of each.
    pub aliases: Vec<(String, Vec<String>)>,
    pub roots: Vec<String>,
    pub extensions: Vec<String>,
    /// Whether the plugin takes its paths from the config or the manifest that is nearest to a file.
    pub starts_from_each_file: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Profiles {
    pub own: Profile,
    /// For the files of other packages, which the project's `.babelrc` does not reach.
    pub packages: Profile,
    /// The config treats some paths apart, so Babel must be asked for each file's profile.
    pub depends_on_path: bool,
}

/// What Babel's config says of some files.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Profile {
    /// Absent when the config says nothing of them.
    pub syntax: Option<SyntaxConfig>,
    /// A file that meets one goes to Babel.
    pub triggers: Vec<Trigger>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub worklets: Option<Arc<WorkletRules>>,
    /// The minor release of React Native's codegen.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub codegen: Option<u32>,
}

/// What a file must be like for a plugin that swc lacks to change it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Trigger {
    pub plugin: String,
    /// The source holds one of these, if there are any.
    pub texts: Vec<String>,
    /// The source matches this too.
    pub pattern: Option<String>,
    /// The file is not in an installed package.
    pub is_own_only: bool,
    /// What stands in for the plugin, so that the file need not go to Babel.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub pass: Option<Pass>,
}

/// A pass of Argus's own. It follows the profile's field of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Pass {
    Codegen,
    Worklets,
}
