//! Runs a saved plan in a build action. Node starts only for a file that needs it, and sees only
//! the declared tools and that file.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
};

use argus_config::{NodeSetup, Plan};
use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    names,
    ports::{Prepared, Preprocessed, Preprocessor, SourceFile, ToolInputs},
};
use argus_files::{Store, write_atomic};
use argus_resolve::tree::{Entry, SourceTree, path_of};
use clap::Args;
use tempfile::TempDir;

use super::{installed_paths::follow_layout, unpack::write_folder};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

#[derive(Args)]
pub(super) struct NodeArgs {
    /// The Node that runs the project's Babel plugins and transformers.
    #[arg(long, value_name = "PATH", requires = "tool_inputs")]
    node: Option<PathBuf>,
    /// A manifest of the files that it sees: Babel, its config and the plugins.
    #[arg(long, value_name = "FILE", requires = "node")]
    tool_inputs: Option<PathBuf>,
}

/// What Node made of some files, by a digest of each file and of what was asked.
pub(super) type Outputs = BTreeMap<String, Prepared>;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) config: &'a ProjectConfig,
    pub(super) env: &'a BTreeMap<String, String>,
    pub(super) sources: &'a dyn SourceTree,
    pub(super) action: &'a ActionInputs,
    pub(super) store: &'a Store,
}

pub(super) struct NodeTools<'a> {
    plan: &'a Plan,
    context: Context<'a>,
    /// It fails for exactly the files that need Node.
    without_node: Box<dyn Preprocessor>,
    toolchain: Option<Toolchain>,
    running: OnceLock<Result<Running, String>>,
    pub(super) outputs: Mutex<Outputs>,
    refused: Mutex<BTreeSet<String>>,
}

struct Toolchain {
    node: PathBuf,
    tools: DeclaredTree,
    /// Of all that Node sees. Only a worker is told the digests of its inputs.
    digest: Option<Digest>,
}

struct Running {
    // This is dropped first, so that Node stops before its folder goes.
    preprocessor: Box<dyn Preprocessor>,
    root: PathBuf,
    _folder: TempDir,
}

impl<'a> NodeTools<'a> {
    pub(super) fn new(
        plan: &'a Plan,
        arguments: &NodeArgs,
        context: Context<'a>,
    ) -> Result<Self, ActionError> {
        let Context { action, config, env, .. } = context;
        let mut toolchain = None;
        if let (Some(node), Some(manifest)) = (&arguments.node, &arguments.tool_inputs) {
            let tools = DeclaredTree::from_manifest(
                &action.base.join(manifest),
                names::VIRTUAL_ROOT,
                action,
            )?;
            let digest_of = |path: &Path| action.digests.get(path.to_str()?);
            let inputs = [node.as_path(), manifest].into_iter().chain(tools.input_paths());
            let digests: Option<Vec<_>> = inputs.map(digest_of).collect();
            let digest = digests.map(|digests| Digest::of_json(&(digests, plan, config, env)));
            toolchain = Some(Toolchain { node: action.base.join(node), tools, digest });
        }
        Ok(Self {
            plan,
            context,
            without_node: plan.preprocessor(config, None)?,
            toolchain,
            running: OnceLock::new(),
            outputs: Mutex::default(),
            refused: Mutex::default(),
        })
    }

    /// The files that needed Node, when there is none.
    pub(super) fn refused(&self) -> BTreeSet<String> {
        self.refused.lock().unwrap().clone()
    }

    fn start(
        &self,
        Toolchain { node, tools, .. }: &Toolchain,
    ) -> Result<Running, Box<dyn std::error::Error>> {
        let folder = tempfile::Builder::new().prefix("argus-").tempdir()?;
        let root = folder.path().canonicalize()?.join("project");
        write_folder(tools, tools.root(), &root, false)?;
        tools.check_archives()?;
        let setup =
            NodeSetup { program: &std::path::absolute(node)?, root: &root, env: self.context.env };
        let mut plan = serde_json::to_value(self.plan)?;
        follow_layout(&mut plan, tools);
        let preprocessor = serde_json::from_value::<Plan>(plan)?
            .preprocessor(self.context.config, Some(&setup))?;
        Ok(Running { preprocessor, root, _folder: folder })
    }

    /// The file itself, and those in the folders above it that tell Babel which config holds.
    fn files_for(&self, file: &SourceFile) -> Vec<(String, Vec<u8>)> {
        let sources = self.context.sources;
        let mut wanted = vec![file.name.to_owned()];
        for folder in Path::new(file.name).ancestors().skip(1).filter_map(Path::to_str) {
            for (name, entry) in &*sources.list(&path_of(sources, folder)) {
                if *entry == Entry::File && (name == "package.json" || name.starts_with(".babelrc"))
                {
                    wanted.push(names::join(folder, name));
                }
            }
        }
        let read = |name: String| sources.read(&path_of(sources, &name)).ok().map(|it| (name, it));
        wanted.into_iter().filter_map(read).collect()
    }

    /// `question` tells apart the ways of asking.
    fn ask_node(
        &self,
        question: &str,
        file: &SourceFile,
        ask: impl FnOnce(&dyn Preprocessor) -> Result<Prepared, String>,
    ) -> Result<Prepared, String> {
        let key = Digest::of_json(&(question, file.name, file.text, file.is_covered)).to_string();
        if let Some(known) =
            self.outputs.lock().unwrap().get(&key).filter(|_| !file.text.is_empty())
        {
            return Ok(known.clone());
        }
        let toolchain = self.toolchain.as_ref().ok_or_else(|| self.refusal(file))?;
        let files = self.files_for(file);
        let store_key = toolchain.digest.map(|tools| {
            let contents: Vec<_> =
                files.iter().map(|(name, bytes)| (name, Digest::of(bytes))).collect();
            Digest::of_json(&(tools, &key, contents))
        });
        let stored = store_key.and_then(|key| self.context.store.get_bytes(key));
        let answer = match stored {
            Some(answer) => String::from_utf8_lossy(&answer).into_owned(),
            None => self.run(toolchain, &files, ask)?,
        };
        store_key.inspect(|key| self.context.store.put_bytes(*key, answer.as_bytes()));
        let prepared: Prepared = serde_json::from_str(&answer).expect("it was written just so");
        self.outputs.lock().unwrap().insert(key, prepared.clone());
        Ok(prepared)
    }

    /// Gives the answer as JSON. Plugins write paths into code, and none may name the temporary folder.
    fn run(
        &self,
        toolchain: &Toolchain,
        files: &[(String, Vec<u8>)],
        ask: impl FnOnce(&dyn Preprocessor) -> Result<Prepared, String>,
    ) -> Result<String, String> {
        let started =
            self.running.get_or_init(|| self.start(toolchain).map_err(|it| it.to_string()));
        let running = started.as_ref().map_err(|why| format!("Cannot start Node: {why}"))?;
        for (name, bytes) in files {
            let path = running.root.join(name);
            if fs::symlink_metadata(&path).is_err() {
                write_atomic(&path, bytes).map_err(|error| error.to_string())?;
            }
        }
        let portable =
            |text: String| text.replace(&*running.root.to_string_lossy(), names::VIRTUAL_ROOT);
        let prepared = ask(&*running.preprocessor).map_err(|why| {
            portable(why)
                + "\nNode sees only the `tools` of the `argus_project`, which `argus sync` lists."
        })?;
        Ok(portable(serde_json::to_string(&prepared).expect("it has string keys only")))
    }

    fn refusal(&self, file: &SourceFile) -> String {
        self.refused.lock().unwrap().insert(file.name.into());
        format!(
            "{} must be compiled in Node, and this suite has none. The project's config runs these \
             there: {}.\nRun `argus sync`, or give the suite `node = True` and an `argus_project` \
             with `tools`.",
            file.name,
            self.plan.tools().join(", ")
        )
    }
}

impl Preprocessor for NodeTools<'_> {
    fn identity(&self) -> Digest {
        self.without_node.identity()
    }

    /// The build system knows the inputs already.
    fn inputs(&self) -> ToolInputs {
        ToolInputs::default()
    }

    fn prepare(&self, file: &SourceFile) -> Result<Prepared, String> {
        self.without_node
            .prepare(file)
            .or_else(|_| self.ask_node("prepare", file, |it| it.prepare(file)))
    }

    fn compile_with_babel(&self, file: &SourceFile) -> Result<Option<Preprocessed>, String> {
        self.without_node.compile_with_babel(file).or_else(|_| {
            let prepared = self.ask_node("compile", file, |tools| {
                Ok(tools.compile_with_babel(file)?.map_or(Prepared::Untouched, Prepared::Compiled))
            })?;
            Ok(if let Prepared::Compiled(output) = prepared { Some(output) } else { None })
        })
    }
}
