//! One project's settings, in portable form: what `argus --showConfig` prints.
//!
//! A path is a name (see [`crate::names`]) or starts with `<rootDir>`. A pattern is a
//! JavaScript regular expression or a micromatch glob, as in Jest.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{format::Format, metro::AppConfig};
pub use crate::{
    mapping::{BabelAliases, NameMapping},
    syntax::SyntaxConfig,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ProjectConfig {
    pub display_name: Option<String>,
    /// The project's folder, as a name. Empty when it is the run's root.
    pub root_dir: String,
    pub discovery: DiscoveryConfig,
    pub resolve: ResolveConfig,
    pub transform: TransformConfig,
    pub coverage: CoverageConfig,
    /// Specifiers, resolved from `root_dir`.
    pub setup_files: Vec<String>,
    pub setup_files_after_env: Vec<String>,
    pub snapshot_serializers: Vec<String>,
    pub runtime: RuntimeConfig,
    pub roles: RolesConfig,
    /// The project itself, or the apps of its workspace that use it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub apps: Vec<AppConfig>,
    #[serde(skip)]
    pub machine: Machine,
}

impl ProjectConfig {
    /// The one that Metro bundles for.
    pub fn platform(&self) -> &str {
        self.runtime.platform.as_deref().unwrap_or("ios")
    }

    /// The app by whose Metro config the tests resolve.
    pub fn app(&self) -> AppConfig {
        let own = || AppConfig { folder: self.root_dir.clone(), ..AppConfig::default() };
        let mut app = self.apps.first().cloned().unwrap_or_else(own);
        // A library's tests mock its own copies of packages, so they must not be led to the app's.
        if app.is_user && !self.resolve.is_bundle {
            app.metro.block_list.clear();
            (app.metro.has_resolver, app.metro.is_hierarchical) = (false, true);
        }
        app
    }

    pub fn is_native(&self) -> bool {
        self.resolve.platforms.iter().any(|platform| platform == "native")
    }
}

/// What holds on this machine only. It is never part of a stored config or of a bundle.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Machine {
    /// The real path of the run's root. A build action has none.
    pub root: Option<String>,
    /// The folders of `NODE_PATH`, as absolute paths.
    pub node_path: Vec<String>,
}

impl Format for ProjectConfig {
    const NAME: &'static str = "argus-config";
    const VERSION: u32 = 1;
}

fn strings<const N: usize>(items: [&str; N]) -> Vec<String> {
    items.map(String::from).into()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct DiscoveryConfig {
    /// Where tests and `__mocks__` folders are looked for.
    pub roots: Vec<String>,
    pub test_match: Vec<String>,
    pub test_regex: Vec<String>,
    pub test_path_ignore_patterns: Vec<String>,
    pub module_path_ignore_patterns: Vec<String>,
    /// Globs of the test files that run under Jest.
    pub node_tests: Vec<String>,
}

impl Default for DiscoveryConfig {
    fn default() -> Self {
        Self {
            roots: strings(["<rootDir>"]),
            test_match: strings([
                "**/__tests__/**/*.?([mc])[jt]s?(x)",
                "**/?(*.)+(spec|test).?([mc])[jt]s?(x)",
            ]),
            test_regex: Vec::new(),
            test_path_ignore_patterns: strings(["/node_modules/"]),
            module_path_ignore_patterns: Vec::new(),
            node_tests: Vec::new(),
        }
    }
}

/// What the project says of its code, beyond what Argus finds out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RolesConfig {
    /// Globs of the files that serve the tests, and are no part of the app.
    pub tooling: Vec<String>,
    /// The names of the globals that the app installs itself.
    pub polyfills: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct ResolveConfig {
    /// Without dots, in order.
    pub module_file_extensions: Vec<String>,
    /// Tried in order before the plain extensions: `["ios", "native"]`.
    pub platforms: Vec<String>,
    /// Jest's `moduleNameMapper` in order, and every other kind of alias rewritten to it.
    pub module_name_mapper: Vec<NameMapping>,
    pub module_paths: Vec<String>,
    pub babel_aliases: BabelAliases,
    pub module_directories: Vec<String>,
    /// Conditions for `exports` and `imports`, besides `default`.
    pub export_conditions: Vec<String>,
    pub main_fields: Vec<String>,
    /// Packages that are resolved as if they had no `exports`.
    pub ignore_exports_of: Vec<String>,
    /// Modules whose files for `platforms` are passed over, as `package/path/without/extension`.
    pub plain_modules: Vec<String>,
    /// The modules are those of the app's bundle, and no test's.
    #[serde(skip)]
    pub is_bundle: bool,
}

impl Default for ResolveConfig {
    fn default() -> Self {
        Self {
            module_file_extensions: strings([
                "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "json",
            ]),
            platforms: Vec::new(),
            module_name_mapper: Vec::new(),
            module_paths: Vec::new(),
            babel_aliases: BabelAliases::default(),
            module_directories: strings(["node_modules"]),
            export_conditions: strings(["require", "node"]),
            main_fields: strings(["main"]),
            ignore_exports_of: Vec::new(),
            plain_modules: Vec::new(),
            is_bundle: false,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TransformConfig {
    pub syntax: SyntaxConfig,
    pub assets: Vec<AssetRule>,
    /// The files that Jest does not give to Babel.
    pub ignore_patterns: Vec<String>,
    /// Whether the project's own app modules are compiled as Metro ships them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_release: bool,
}

/// Files whose path matches `pattern` are not code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AssetRule {
    pub pattern: String,
    pub exports: AssetExports,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AssetExports {
    /// `{ testUri }`, the path to the asset from this folder, as React Native's preset gives.
    /// The folder is relative to `root_dir`.
    TestUriFrom(String),
    /// The same JSON value for every asset.
    Value(Value),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct CoverageConfig {
    pub collect_coverage_from: Vec<String>,
    pub coverage_path_ignore_patterns: Vec<String>,
    pub coverage_provider: CoverageProvider,
}

/// Whose comments leave code out of coverage. What is counted is the same for all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CoverageProvider {
    #[default]
    Babel,
    V8,
    /// It takes the words of both, and gives them Istanbul's meaning.
    Vitest,
}

impl Default for CoverageConfig {
    fn default() -> Self {
        Self {
            collect_coverage_from: Vec::new(),
            coverage_path_ignore_patterns: strings(["/node_modules/"]),
            coverage_provider: CoverageProvider::default(),
        }
    }
}

/// The settings that the framework reads inside the VM.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[expect(clippy::struct_excessive_bools, reason = "these are Jest's own switches")]
pub struct RuntimeConfig {
    pub dialect: Dialect,
    /// The project's default platform, such as `ios`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub platform: Option<String>,
    pub globals: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub environment: Option<EnvironmentUse>,
    pub inject_globals: bool,
    pub automock: bool,
    pub unmocked_module_path_patterns: Vec<String>,
    pub clear_mocks: bool,
    pub reset_mocks: bool,
    pub restore_mocks: bool,
    pub reset_modules: bool,
    pub test_timeout: u64,
    pub max_concurrency: u32,
    pub wait_for_unhandled_rejections: bool,
    /// Jest's `fakeTimers` option, as written.
    pub fake_timers: Map<String, Value>,
    /// Before Jest 28, `useFakeTimers` took the name of a kind. This is the kind for a call without one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub default_timers: Option<TimerKind>,
    /// Jest's `snapshotFormat` option, as written.
    pub snapshot_format: Map<String, Value>,
}

/// What a `testEnvironment` asks of the VM, beyond the plain globals in `globals`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct EnvironmentUse {
    /// It runs in Node around each file.
    pub is_live: bool,
    /// The globals that it sets and JSON cannot hold.
    pub opaque: Vec<String>,
    /// Its `teardown()` could see a change to an object that it has set.
    pub has_teardown: bool,
}

impl Default for RuntimeConfig {
    fn default() -> Self {
        Self {
            dialect: Dialect::default(),
            platform: None,
            globals: Map::new(),
            environment: None,
            inject_globals: true,
            automock: false,
            unmocked_module_path_patterns: Vec::new(),
            clear_mocks: false,
            reset_mocks: false,
            restore_mocks: false,
            reset_modules: false,
            test_timeout: 5000,
            max_concurrency: 5,
            wait_for_unhandled_rejections: false,
            fake_timers: Map::new(),
            default_timers: None,
            snapshot_format: Map::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum TimerKind {
    Legacy,
    Modern,
}

/// The runner that the project's tests and snapshots were written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Jest29,
    #[default]
    Jest30,
    Vitest,
}
