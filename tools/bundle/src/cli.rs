//! The `argus-bundle` action: from flags to files.

use std::{path::PathBuf, sync::Arc};

use argus_core::{
    config::ProjectConfig,
    engine::{EngineKind, Vm},
    format, names,
};
use argus_files::{Store, read_format, read_text, write_atomic, write_format};
use clap::{Args, Parser};
use serde_json::Value;

use crate::{
    BundleError, Graph, Inputs, SourceTree,
    compile::compile,
    disk_tree::{DiskTree, Observations},
    framework::Framework,
    graph::Records,
    link::{Contents, Linker, write_prelude},
};

/// Resolves, transforms and links test files into programs for Hermes.
#[derive(Parser)]
#[command(name = "argus-bundle", version)]
pub enum Cli {
    /// Write a suite's prelude as source, its map, and a bundle for each test file.
    Link(LinkArgs),
    /// Compile a prelude with the VM that will run it.
    Compile(CompileArgs),
}

#[derive(Args)]
pub struct LinkArgs {
    /// The folder that holds the sources.
    #[arg(long, value_name = "DIR")]
    root: PathBuf,
    /// The folder whose node_modules holds the runtime packages.
    #[arg(long, value_name = "DIR")]
    runtime: PathBuf,
    /// The engine to lower for: legacy or v1.
    #[arg(long)]
    engine: EngineKind,
    /// A config as `argus --showConfig` prints it. A later one adds to those before it.
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Instrument the project's own modules.
    #[arg(long)]
    coverage: bool,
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

/// `store` only saves time: the outputs are the same with any.
pub fn run(cli: Cli, store: &Store) -> Result<(), BundleError> {
    match cli {
        Cli::Link(arguments) => link(&arguments, store),
        Cli::Compile(arguments) => {
            let vm = match arguments.vm {
                Some(file) => read_format::<Vm>(&file)?.path,
                None => arguments.hermes.unwrap_or_default(),
            };
            let bytecode = compile(&vm, read_text(&arguments.source)?, arguments.release)?;
            Ok(write_atomic(&arguments.output, bytecode)?)
        }
    }
}

fn open_tree(arguments: &LinkArgs) -> Result<Arc<dyn SourceTree>, BundleError> {
    Ok(Arc::new(DiskTree::open(&arguments.root, Observations::default())?))
}

fn link(arguments: &LinkArgs, store: &Store) -> Result<(), BundleError> {
    if arguments.test.len() != arguments.bundle_output.len() {
        return Err(BundleError::Usage("give one --bundle-output for each --test".into()));
    }
    let tree = open_tree(arguments)?;
    let root = PathBuf::from(tree.root());
    let inputs = Inputs {
        root: &root,
        runtime: &arguments.runtime,
        config: &merge_configs(&arguments.config)?,
        engine: arguments.engine,
        coverage: arguments.coverage,
        preprocessor: None,
        store,
    };
    let tests: Vec<_> = arguments.test.iter().map(|test| names::join("", test)).collect();
    let suite = inputs.suite(tree, Framework::open(&arguments.runtime)?);
    let (graph, _) = Graph::crawl(suite, &tests, Records::new())?;
    let (source, index) = write_prelude(&graph, arguments.prelude);
    let linker = Linker::new(&graph, index);
    write_atomic(&arguments.prelude_output, source)?;
    write_format(&arguments.map_output, &linker.prelude_map())?;
    for (test, output) in tests.iter().zip(&arguments.bundle_output) {
        write_format(output, &linker.bundle(test))?;
    }
    Ok(())
}

fn merge_configs(files: &[PathBuf]) -> Result<ProjectConfig, BundleError> {
    let mut merged = Value::Null;
    let mut config = ProjectConfig::default();
    for path in files {
        let invalid = |source| BundleError::Config { path: path.clone(), source };
        merge(&mut merged, serde_json::from_str(&read_text(path)?).map_err(invalid)?);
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
