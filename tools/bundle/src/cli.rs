//! The `argus-bundle` action: from flags to files.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
    sync::Arc,
};

use argus_core::{
    config::ProjectConfig,
    coverage::RequiredCoverage,
    engine::{EngineKind, Vm},
    format, names,
};
use argus_files::{Store, read_bytes, read_format, read_text, write_atomic, write_format};
use argus_transform::write_inline_snapshots;
use clap::{Args, Parser};
use serde_json::Value;

use crate::{
    BundleError, Graph, Inputs, SourceTree,
    compile::compile,
    coverage::Covered,
    declared_tree::{ActionInputs, DeclaredTree},
    disk_tree::{DiskTree, Observations},
    framework::{self, Framework},
    graph::Records,
    link::{Contents, Linker, write_prelude},
};

/// Resolves, transforms and links test files into programs for Hermes.
#[derive(Parser)]
#[command(name = "argus-bundle", version)]
pub enum Cli {
    /// Write a suite's prelude as source, its map, and a bundle for each test file.
    Link(Box<LinkArgs>),
    /// Compile a prelude with the VM that will run it.
    Compile(CompileArgs),
    /// Write values into the inline snapshots of one source file.
    InlineSnapshots(InlineSnapshotsArgs),
}

#[derive(Args)]
pub struct LinkArgs {
    /// The folder that holds the sources.
    #[arg(long, value_name = "DIR", required_unless_present = "inputs", conflicts_with = "inputs")]
    root: Option<PathBuf>,
    /// In place of --root, a manifest of the only files that imports may reach.
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// The folder whose `node_modules` holds the runtime packages.
    #[arg(long, value_name = "DIR", required_unless_present = "runtime_inputs")]
    runtime: Option<PathBuf>,
    /// In place of --runtime, a manifest of the runtime packages.
    #[arg(long, value_name = "FILE", conflicts_with = "runtime")]
    runtime_inputs: Option<PathBuf>,
    /// The engine to lower for: legacy or v1.
    #[arg(long)]
    engine: EngineKind,
    /// A config as `argus --showConfig` prints it. A later one adds to those before it.
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Instrument the project's own modules.
    #[arg(long)]
    coverage: bool,
    /// Where to write the coverage maps of the inputs that collectCoverageFrom selects.
    #[arg(long, value_name = "FILE", requires_all = ["coverage", "inputs"])]
    coverage_maps_output: Option<PathBuf>,
    /// Which modules go in the prelude.
    #[arg(long, value_enum, default_value = "third-party")]
    prelude: Contents,
    /// Where to write the prelude's source.
    #[arg(long, value_name = "FILE")]
    prelude_output: PathBuf,
    /// Where to write the prelude's map.
    #[arg(long, value_name = "FILE")]
    map_output: PathBuf,
    /// A test file, by its path from the root.
    #[arg(long, value_name = "NAME", required = true)]
    test: Vec<String>,
    /// Where to write a bundle: one for each --test, in the same order.
    #[arg(long, value_name = "FILE", required = true)]
    bundle_output: Vec<PathBuf>,
}

#[derive(Args)]
pub struct CompileArgs {
    /// A Hermes binary.
    #[arg(long, value_name = "PATH", required_unless_present = "vm", conflicts_with = "vm")]
    hermes: Option<PathBuf>,
    /// The file that argus-provision wrote.
    #[arg(long, value_name = "FILE")]
    vm: Option<PathBuf>,
    /// Optimise, as for a shipped app.
    #[arg(long)]
    release: bool,
    /// The prelude's source.
    #[arg(long, value_name = "FILE")]
    source: PathBuf,
    /// Where to write the bytecode.
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Args)]
pub struct InlineSnapshotsArgs {
    /// The source's path from the root.
    #[arg(long)]
    name: String,
    /// Its text.
    #[arg(long, value_name = "FILE")]
    source: PathBuf,
    /// The `inlineWrites` of a result, as JSON.
    #[arg(long, value_name = "FILE")]
    writes: PathBuf,
    /// Where to write the edited text.
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

/// `store` only saves time: the outputs are the same with any.
pub fn run(cli: Cli, store: &Store, action: &ActionInputs) -> Result<(), BundleError> {
    let at = |path: &Path| action.base.join(path);
    match cli {
        Cli::Link(arguments) => link(&arguments, store, action),
        Cli::Compile(arguments) => {
            let vm = match arguments.vm {
                Some(file) => read_format::<Vm>(&at(&file))?.path,
                None => arguments.hermes.unwrap_or_default(),
            };
            let bytecode =
                compile(&at(&vm), read_text(&at(&arguments.source))?, arguments.release)?;
            Ok(write_atomic(&at(&arguments.output), bytecode)?)
        }
        Cli::InlineSnapshots(InlineSnapshotsArgs { name, source, writes, output }) => {
            let invalid = |error: &dyn Display| BundleError::Usage(format!("{name}: {error}"));
            let writes: Vec<_> =
                serde_json::from_str(&read_text(&at(&writes))?).map_err(|it| invalid(&it))?;
            // `read_text` would drop a byte order mark.
            let source = String::from_utf8(read_bytes(&at(&source))?).map_err(|it| invalid(&it))?;
            Ok(write_atomic(&at(&output), write_inline_snapshots(&name, &source, &writes)?)?)
        }
    }
}

fn link(arguments: &LinkArgs, store: &Store, action: &ActionInputs) -> Result<(), BundleError> {
    if arguments.test.len() != arguments.bundle_output.len() {
        return Err(BundleError::Usage("give one --bundle-output for each --test".into()));
    }
    let at = |path: &PathBuf| action.base.join(path);
    let config = merge_configs(&arguments.config.iter().map(at).collect::<Vec<_>>())?;
    let declare = |manifest: &Option<PathBuf>, root| {
        let open = |path| DeclaredTree::from_manifest(&at(path), root, action).map(Arc::new);
        manifest.as_ref().map(open).transpose()
    };
    let declared = declare(&arguments.inputs, names::VIRTUAL_ROOT)?;
    let packages = declare(&arguments.runtime_inputs, framework::ROOT)?;
    let [root, runtime] = [&arguments.root, &arguments.runtime]
        .map(|folder| folder.as_ref().map(at).unwrap_or_default());
    let tree: Arc<dyn SourceTree> = match declared.clone() {
        Some(declared) => declared,
        None => Arc::new(DiskTree::open(&root, Observations::default())?),
    };
    let framework = match packages.clone() {
        Some(packages) => Framework::with_packages(packages)?,
        None => Framework::open(&runtime)?,
    };
    let inputs = Inputs {
        root: &PathBuf::from(tree.root()),
        runtime: &runtime,
        config: &config,
        engine: arguments.engine,
        coverage: arguments.coverage,
        preprocessor: None,
        store,
    };
    let tests: Vec<_> = arguments.test.iter().map(|test| names::join("", test)).collect();
    let crawled = Graph::crawl(inputs.suite(tree, framework), &tests, Records::new());
    declared.iter().chain(&packages).try_for_each(|tree| tree.check_archives())?;
    let (graph, _) = crawled?;

    let (source, index) = write_prelude(&graph, arguments.prelude);
    let linker = Linker::new(&graph, index);
    write_atomic(&at(&arguments.prelude_output), source)?;
    write_format(&at(&arguments.map_output), &linker.prelude_map())?;
    for (test, output) in tests.iter().zip(&arguments.bundle_output) {
        write_format(&at(output), &linker.bundle(test))?;
    }
    if let (Some(output), Some(declared)) = (&arguments.coverage_maps_output, &declared) {
        write_format(&at(output), &required_coverage(&graph, inputs.config, declared)?)?;
    }
    Ok(())
}

fn required_coverage(
    graph: &Graph<'_>,
    config: &ProjectConfig,
    declared: &DeclaredTree,
) -> Result<RequiredCoverage, BundleError> {
    let covered = Covered::new(config)?;
    let is_asked_for = !config.coverage.collect_coverage_from.is_empty();
    let names = declared.file_names().filter(|name| is_asked_for && covered.includes(name));
    let map_of =
        |name: &String| Some((name.clone(), graph.loader.load(name).code.module.coverage.clone()?));
    Ok(RequiredCoverage { maps: names.filter_map(map_of).collect() })
}

fn merge_configs(files: &[PathBuf]) -> Result<ProjectConfig, BundleError> {
    let mut merged = Value::Null;
    let mut config = ProjectConfig::default();
    for path in files {
        let invalid = |source| BundleError::Config { path: path.clone(), source };
        merge(&mut merged, serde_json::from_str(&read_text(path)?).map_err(invalid)?);
        if merged["snapshotResolver"].is_string() {
            return Err(BundleError::Usage(format!(
                "{}: `snapshotResolver` needs Node, which build actions do not have; move the \
                 snapshots to `__snapshots__/<test file>.snap` and remove the key",
                path.display()
            )));
        }
        config = format::decode(&merged.to_string())
            .map_err(|source| argus_files::FileError::Format { path: path.clone(), source })?;
    }
    Ok(config)
}

/// Objects merge, lists append, and any other value replaces.
fn merge(base: &mut Value, addition: Value) {
    match (base, addition) {
        (Value::Object(base), Value::Object(addition)) => {
            for (key, value) in addition {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(base), Value::Array(addition)) => base.extend(addition),
        (base, addition) => *base = addition,
    }
}
