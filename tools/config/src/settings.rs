//! The settings that hold for a whole run, whatever its projects.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    str::FromStr,
};

use argus_core::engine::EngineKind;
use argus_node::protocol::PluginChoice;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{ConfigError, options::Options, paths};

#[derive(Clone, Debug, Default, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "these are Jest's own switches")]
pub struct Settings {
    /// Stop after this many files have failed. 0 never stops.
    pub bail: u32,
    /// A count or a percentage, as for `--maxWorkers`.
    pub max_workers: Option<String>,
    pub verbose: bool,
    pub silent: bool,
    pub pass_with_no_tests: bool,
    pub randomize: bool,
    pub collect_coverage: bool,
    pub coverage_directory: Option<PathBuf>,
    pub coverage_reporters: Option<Vec<String>>,
    pub coverage_threshold: Map<String, Value>,
    pub cache_directory: Option<PathBuf>,
    pub watch_path_ignore_patterns: Vec<String>,
    pub test_failure_exit_code: Option<u8>,
    pub test_location_in_results: bool,
    /// Each is a name of Jest's own or a portable specifier, with its options.
    pub reporters: Option<Vec<(String, Value)>>,
    pub test_results_processor: Option<String>,
    /// The variables that the config gives to tests.
    pub env: BTreeMap<String, String>,
    pub argus: ArgusSettings,
    /// Those that stand beside `projects`. Each project has its own too.
    pub global_hooks: GlobalHooks,
}

/// The modules that Jest runs in Node around a run, as portable specifiers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GlobalHooks {
    pub setup: Option<String>,
    pub teardown: Option<String>,
}

impl GlobalHooks {
    pub(crate) fn take(options: &mut Options, folder: &Path) -> Result<Self, ConfigError> {
        let portable = |name: String| paths::Portable(folder).specifier(&name);
        Ok(Self {
            setup: options.take("globalSetup")?.map(portable),
            teardown: options.take("globalTeardown")?.map(portable),
        })
    }
}

/// The keys that only `argus.config.*` and the `argus` key of `package.json` have.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ArgusSettings {
    pub hermes: Option<PathBuf>,
    pub engine: Option<EngineKind>,
    /// For one file, in milliseconds.
    pub timeout: Option<u64>,
    /// For one VM, in MiB.
    pub memory_limit: Option<u64>,
    pub concurrency: Option<usize>,
    pub junit: Option<PathBuf>,
    pub platform: Option<Platform>,
    /// By plugin: whether it runs, or a pattern for the source of the files that need it.
    pub babel_plugins: BTreeMap<String, PluginChoice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    Ios,
    Android,
}

impl Platform {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ios => "ios",
            Self::Android => "android",
        }
    }
}

impl FromStr for Platform {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut platforms = [Self::Ios, Self::Android].into_iter();
        platforms.find(|platform| platform.name() == text).ok_or("expected `ios` or `android`")
    }
}

impl ArgusSettings {
    /// Paths start from `folder`, which holds the config.
    pub(crate) fn take(options: &mut Options, folder: &Path) -> Result<Self, ConfigError> {
        let path = |path: String| paths::absolute(folder, &path);
        Ok(Self {
            hermes: options.take("hermes")?.map(path),
            engine: options.take("engine")?,
            timeout: options.take("timeout")?,
            memory_limit: options.take("memoryLimit")?,
            concurrency: options.take("concurrency")?,
            junit: options.take("junit")?.map(path),
            platform: options.take("platform")?,
            babel_plugins: options.take("babelPlugins")?.unwrap_or_default(),
        })
    }
}

impl Settings {
    /// Takes Jest's run-wide options.
    pub(crate) fn take(options: &mut Options, root: &Path) -> Result<Self, ConfigError> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number or a boolean")]
        enum Bail {
            Count(u32),
            Switch(bool),
        }
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a name, or a name and its options")]
        enum Reporter {
            Name(String),
            WithOptions(String, Value),
        }
        let path = |path: String| paths::absolute(root, &path);
        let reporter_name = |(Reporter::Name(name) | Reporter::WithOptions(name, _))| name;
        let specifier = |module: String| paths::Portable(root).specifier(&module);
        let with_options = |reporter| match reporter {
            Reporter::Name(name) => (specifier(name), Map::new().into()),
            Reporter::WithOptions(name, options) => (specifier(name), options),
        };
        Ok(Self {
            bail: options.take("bail")?.map_or(0, |bail| match bail {
                Bail::Count(count) => count,
                Bail::Switch(is_on) => is_on.into(),
            }),
            max_workers: options.take("maxWorkers")?.map(|workers| match workers {
                Value::String(text) => text,
                count => count.to_string(),
            }),
            verbose: options.switch("verbose")?,
            silent: options.switch("silent")?,
            pass_with_no_tests: options.switch("passWithNoTests")?,
            randomize: options.switch("randomize")?,
            collect_coverage: options.switch("collectCoverage")?,
            coverage_directory: options.take("coverageDirectory")?.map(path),
            coverage_reporters: options
                .take::<Vec<_>>("coverageReporters")?
                .map(|reporters| reporters.into_iter().map(reporter_name).collect()),
            coverage_threshold: options.take("coverageThreshold")?.unwrap_or_default(),
            cache_directory: options.take("cacheDirectory")?.map(path),
            watch_path_ignore_patterns: options
                .list("watchPathIgnorePatterns")?
                .unwrap_or_default(),
            test_failure_exit_code: options.take("testFailureExitCode")?,
            test_location_in_results: options.switch("testLocationInResults")?,
            reporters: options
                .take::<Vec<_>>("reporters")?
                .map(|reporters| reporters.into_iter().map(with_options).collect()),
            test_results_processor: options.take("testResultsProcessor")?.map(specifier),
            ..Self::default()
        })
    }
}
