//! All that Argus asks of Node. Each row names the function of `js/main.cjs` that handles a request,
//! the request, and its reply. After a change, `e2e/tests/wire.rs` writes `js/protocol.d.ts` again.

mod replies;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use argus_core::{
    config::AssetExports,
    options::RunOptions,
    ports::{
        Preprocessed, Response, TestFile,
        resolver::{Attempt, Options, Outcome},
    },
    question::EnvironmentReply,
    result::Failure,
    snapshot::SnapshotReport,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};
use ts_rs::TS;

pub use self::replies::*;

pub trait Request: Serialize {
    const HANDLER: &str;
    type Reply: DeserializeOwned;
}

macro_rules! requests {
    ($($(#[$doc:meta])* $handler:ident: $name:ident { $($field:ident: $type:ty),* } -> $reply:ty;)*) => {
        $(
            $(#[$doc])*
            #[derive(Serialize, TS)]
            #[serde(rename_all = "camelCase")]
            pub struct $name { $(pub $field: $type),* }

            impl Request for $name {
                const HANDLER: &str = stringify!($handler);
                type Reply = $reply;
            }
        )*

        /// The table as one type, from which the TypeScript is generated.
        #[derive(TS)]
        #[expect(non_snake_case, reason = "these name functions of JavaScript")]
        pub struct Protocol { pub message: Message, $(pub $handler: ($name, $reply)),* }
    };
}

type Variables = BTreeMap<String, String>;
type Object = Map<String, Value>;

requests! {
    /// Sets the variables, and from then on notes what the project's code reads.
    track: Track { variables: Variables } -> ();
    /// From then on, the code sees an empty environment and none of the ignored files.
    enterCheckout: EnterCheckout { root: PathBuf, ignored: BTreeSet<PathBuf> } -> ();
    /// What a config file exports.
    readConfig: ReadConfig { file: PathBuf } -> Value;
    /// For a project without Jest.
    readPreset: ReadPreset { root_dir: PathBuf, name: String } -> Value;
    /// The options that differ from Jest's defaults, or nothing when Jest is not installed.
    completeConfig: CompleteConfig { root_dir: PathBuf, options: Object } -> Option<Object>;
    readVitestConfig: ReadVitestConfig { file: PathBuf } -> VitestConfig;
    tryEnvironment: TryEnvironment { environment: EnvironmentModule } -> Findings;
    /// Where a `snapshotResolver` keeps the snapshots of each test.
    resolveSnapshots: ResolveSnapshots { module: Module, tests: Vec<PathBuf> } -> Vec<PathBuf>;

    runResolver: RunResolver { module: Module, options: Options, attempts: Vec<Attempt> } -> Vec<Outcome>;
    deriveResolverRules: DeriveResolverRules { module: Module } -> ResolverRules;

    /// The fields of `MetroConfig` that the config sets.
    readMetroConfig: ReadMetroConfig { app: MetroApp } -> Object;
    resolveWithMetro: ResolveWithMetro { app: MetroApp, options: Options, attempts: Vec<Attempt> } -> Vec<Outcome>;
    transformWithMetro: TransformWithMetro { app: MetroApp, file: PathBuf, source: String, platform: String } -> Preprocessed;

    /// Whether it is `babel-jest`, or only hands on what that creates.
    isBabelJest: IsBabelJest { tool: Tool } -> bool;
    /// The rule that a transformer of assets follows, if Argus knows it.
    deriveAssetRule: DeriveAssetRule { tool: Tool } -> Option<AssetExports>;
    /// For a caller that wants to know what loading it reads.
    checkTransformer: CheckTransformer { tool: Tool } -> ();
    transform: Transform { tool: Tool, jest_options: Value, file: PathBuf, source: String } -> Preprocessed;
    /// Nothing when Babel is not installed.
    planBabel: PlanBabel { tool: Tool } -> Option<BabelPlan>;
    /// What holds for one file, where that may differ from the plan.
    profileFile: ProfileFile { tool: Tool, file: PathBuf } -> Profile;
    /// Counts coverage under the name `count_as`. Nothing when Babel's config says nothing of the file.
    runBabel: RunBabel { tool: Tool, file: PathBuf, source: String, count_as: Option<String> } -> Option<Preprocessed>;

    /// Comes before the requests of this group.
    openJest: OpenJest { invocation: Invocation } -> ();
    /// For a caller that has not read the config, and names one project: finds the one of Jest's
    /// that has `test`. `arguments` are those of the `jest` command.
    chooseProject: ChooseProject { test: PathBuf, arguments: Vec<String>, variables: Variables } -> Hooks;
    /// Gives the variables that the hooks set, or removed.
    runHooks: RunHooks { option: &'static str, hooks: Vec<Hook> } -> BTreeMap<String, Option<String>>;
    runFiles: RunFiles { files: Vec<TestFile>, workers: usize } -> ();
    /// Comes before the steps of a test file, whose modules resolve by `conditions`.
    openEnvironment: OpenEnvironment { environment: EnvironmentModule, project: usize, test_path: PathBuf, conditions: Vec<String> } -> ();
    stepEnvironment: StepEnvironment { step: String, detail: Value } -> EnvironmentReply;
    /// The only request that does not wait for its turn.
    stopFiles: StopFiles {} -> ();
    /// Each reporter is one of Jest's own by name, an absolute path or a package, with its options.
    runStarted: RunStarted { reporters: Vec<(String, Value)>, processor: Option<String>, files: Vec<TestFile>, totals: Value } -> ();
    fileStarted: FileStarted { index: usize } -> ();
    fileFinished: FileFinished { index: usize, entry: Value, errors: Vec<Failure>, snapshots: SnapshotReport } -> ();
    runFinished: RunFinished { totals: Value } -> Response;

    /// Node ends when the script's work is done.
    runCommand: RunCommand { script: PathBuf, arguments: Vec<String>, variables: Variables } -> Never;
    /// Node ends when it has nothing left to do or the time is up.
    leave: Leave { within_ms: u32 } -> Never;
}

/// A module of the project's, by its package or its absolute path.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Module {
    pub root_dir: PathBuf,
    pub specifier: String,
}

/// An app, with its Metro config if it has a file for that.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MetroApp {
    pub folder: PathBuf,
    pub file: Option<PathBuf>,
    pub is_expo: bool,
}

/// A `testEnvironment`, with the options of Jest's config that bear on it.
#[derive(Clone, Serialize, TS)]
pub struct EnvironmentModule {
    pub module: Module,
    /// `transform` and `transformIgnorePatterns`, as they are written.
    pub transforms: Object,
    pub options: Object,
    pub globals: Object,
}

/// An entry of Jest's `transform`.
#[derive(Serialize, TS)]
pub struct Tool {
    #[serde(flatten)]
    pub module: Module,
    #[ts(type = "Record<string, unknown>")]
    pub options: Value,
    /// The `babelPlugins` setting.
    pub choices: BTreeMap<String, PluginChoice>,
}

/// Whether a Babel plugin runs, or a pattern for the source of the files that need it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(untagged, expecting = "expected true, false or a regular expression")]
#[ts(untagged)]
pub enum PluginChoice {
    Runs(bool),
    Trigger(String),
}

/// How the user would have started Jest for the same run.
#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    /// Where the search for the config begins.
    pub cwd: PathBuf,
    /// The folder that names start from.
    pub root: PathBuf,
    /// `--config`: a path, or JSON text.
    pub config: Option<String>,
    pub root_dir: Option<PathBuf>,
    /// Jest's options that were given as flags.
    pub flags: Object,
    /// `--platform`, which Jest has no flag for.
    pub platform: Option<&'static str>,
    /// The folder and the name of each, in the order of the workspace, which need not be Jest's.
    pub projects: Vec<(PathBuf, Option<String>)>,
    pub options: RunOptions,
    pub coverage: bool,
    pub workers: usize,
}

/// A `globalSetup` or a `globalTeardown`.
#[derive(Serialize, Deserialize, TS)]
pub struct Hook {
    /// An absolute path, or a package's name.
    pub module: String,
    /// The project whose transformers compile it.
    pub project: usize,
}

#[derive(Deserialize, TS)]
pub struct Hooks {
    pub setups: Vec<Hook>,
    pub teardowns: Vec<Hook>,
}
