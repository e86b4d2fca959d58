//! Runs a saved plan in a build action. Node starts only for a file that needs it, and sees only
//! the declared tools and the files that it is asked about. A worker keeps it, and its answers.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use argus_config::{NodeSetup, Plan, without_ranges};
use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    names,
    ports::{Prepared, Preprocessed, Preprocessor, SourceFile, ToolInputs},
};
use argus_files::{ScratchFolder, Store, write_atomic};
use argus_resolve::tree::{Entry, SourceTree, path_of};
use clap::Args;

use super::{installed_paths::follow_layout, kept::Kept, unpack::write_folder};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

const MANIFEST: &str = "package.json";

static SESSIONS: Kept<Session> = Kept::new();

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
    /// For a run that is no worker's.
    own_session: Arc<Session>,
    pub(super) outputs: Mutex<Outputs>,
    /// Why each of these files was not compiled.
    pub(super) failures: Mutex<BTreeMap<String, String>>,
}

struct Toolchain {
    node: PathBuf,
    tools: DeclaredTree,
    /// Of all that Node sees. Only a worker is told the digests of its inputs.
    digest: Option<Digest>,
}

#[derive(Default)]
struct Session {
    running: OnceLock<Result<Running, String>>,
    /// Babel remembers what it has read of a folder, so each stays as Node first saw it.
    folders: Mutex<BTreeMap<String, Digest>>,
}

/// The files of one folder that tell Babel which config holds there, by name.
type Steering = Vec<(String, Vec<u8>)>;

struct Running {
    // This is dropped first, so that Node stops before its folder goes.
    preprocessor: Box<dyn Preprocessor>,
    root: PathBuf,
    _folder: ScratchFolder,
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
            let manifest = action.base.join(manifest);
            let mut tools = DeclaredTree::from_manifest(&manifest, names::VIRTUAL_ROOT, action)?;
            for name in tools.file_names().cloned().collect::<Vec<_>>() {
                if let Some(bytes) = read_for_node(&tools, &name) {
                    tools.replace_file(&name, bytes);
                }
            }
            let (files, program) =
                (tools.identities(), action.digests.get(&*node.to_string_lossy()));
            let is_known = program.is_some() && files.values().all(Option::is_some);
            let digest = is_known.then(|| Digest::of_json(&(program, files, plan, config, env)));
            toolchain = Some(Toolchain { node: action.base.join(node), tools, digest });
        }
        Ok(Self {
            plan,
            context,
            without_node: plan.preprocessor(config, None)?,
            toolchain,
            own_session: Arc::default(),
            outputs: Mutex::default(),
            failures: Mutex::default(),
        })
    }

    /// The files that needed Node, when there is none.
    pub(super) fn refused(&self) -> BTreeSet<String> {
        self.failures.lock().unwrap().keys().filter(|_| self.toolchain.is_none()).cloned().collect()
    }

    fn start(
        &self,
        Toolchain { node, tools, .. }: &Toolchain,
    ) -> Result<Running, Box<dyn std::error::Error>> {
        let folder = ScratchFolder::new()?;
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

    /// Of each folder above the file.
    fn steering_of(&self, file: &SourceFile) -> BTreeMap<String, Steering> {
        let sources = self.context.sources;
        let in_folder = |folder: &str| {
            let listing = sources.list(&path_of(sources, folder));
            let steers = |(name, entry): &&(String, Entry)| {
                *entry == Entry::File && (name == MANIFEST || name.starts_with(".babelrc"))
            };
            let names = listing.iter().filter(steers).map(|(name, _)| names::join(folder, name));
            names.filter_map(|name| read_for_node(sources, &name).map(|it| (name, it))).collect()
        };
        let folders = Path::new(file.name).ancestors().skip(1).filter_map(Path::to_str);
        folders.map(|folder| (folder.into(), in_folder(folder))).collect()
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
        let note = |why: &String| {
            self.failures.lock().unwrap().insert(file.name.into(), why.clone());
        };
        let toolchain =
            self.toolchain.as_ref().ok_or_else(|| self.refusal(file)).inspect_err(note)?;
        let mut files = Vec::new();
        let mut folders = BTreeMap::new();
        for (folder, steering) in self.steering_of(file) {
            let contents: Vec<_> =
                steering.iter().map(|(name, it)| (name, Digest::of(it))).collect();
            folders.insert(folder, Digest::of_json(&contents));
            files.extend(steering);
        }
        // A transformer may read the file itself, whose text it is not given if that is no code.
        let content = read_for_node(self.context.sources, file.name).unwrap_or_default();
        let store_key = toolchain
            .digest
            .map(|tools| Digest::of_json(&(tools, &key, &folders, Digest::of(&content))));
        files.push((file.name.into(), content));
        let stored = store_key.and_then(|key| self.context.store.get_bytes(key));
        let answer = match stored {
            Some(answer) => String::from_utf8_lossy(&answer).into_owned(),
            None => self
                .run(toolchain, &self.session(toolchain, &folders), &files, ask)
                .inspect_err(note)?,
        };
        store_key.inspect(|key| self.context.store.put_bytes(*key, answer.as_bytes()));
        let prepared: Prepared = serde_json::from_str(&answer).expect("it was written just so");
        self.outputs.lock().unwrap().insert(key, prepared.clone());
        Ok(prepared)
    }

    /// One that has seen these folders as they are now, or not at all.
    fn session(&self, toolchain: &Toolchain, folders: &BTreeMap<String, Digest>) -> Arc<Session> {
        let agrees = |session: &Session| {
            let seen = session.folders.lock().unwrap();
            let has_failed = session.running.get().is_some_and(Result::is_err);
            !has_failed
                && folders.iter().all(|(name, now)| seen.get(name).is_none_or(|it| it == now))
        };
        let session = match toolchain.digest {
            Some(digest) => SESSIONS.get(Some(digest), agrees),
            None => self.own_session.clone(),
        };
        session.folders.lock().unwrap().extend(folders.clone());
        session
    }

    /// Gives the answer as JSON. Plugins write paths into code, and none may name the temporary folder.
    fn run(
        &self,
        toolchain: &Toolchain,
        session: &Session,
        files: &[(String, Vec<u8>)],
        ask: impl FnOnce(&dyn Preprocessor) -> Result<Prepared, String>,
    ) -> Result<String, String> {
        let started =
            session.running.get_or_init(|| self.start(toolchain).map_err(|it| it.to_string()));
        let running = started.as_ref().map_err(|why| format!("Cannot start Node: {why}"))?;
        for (name, bytes) in files {
            let path = running.root.join(name);
            if !fs::read(&path).is_ok_and(|now| now == *bytes) {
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
        format!(
            "{} must be compiled in Node, and this suite has none. The project's config runs these \
             there: {}.\nRun `argus sync`, or give the suite `node = True` and an `argus_project` \
             with `tools`.",
            file.name,
            self.plan.tools().join(", ")
        )
    }
}

/// Node is not shown the versions that the project asks for, so that a bump keeps its answers.
fn read_for_node(tree: &dyn SourceTree, name: &str) -> Option<Vec<u8>> {
    let bytes = tree.read(&path_of(tree, name)).ok()?;
    let is_own_manifest = names::is_first_party(name) && Path::new(name).ends_with(MANIFEST);
    let plain = is_own_manifest.then(|| without_ranges(&bytes)).flatten();
    Some(plain.map_or(bytes, String::into_bytes))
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
