//! Runs a saved plan in a build action. Node starts only for a file that needs it, and sees only
//! the declared tools and sources. A worker keeps it, and its answers.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use argus_config::{NodeSetup, Plan};
use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    names,
    ports::{Prepared, Preprocessed, Preprocessor, SourceFile, ToolInputs},
};
use argus_files::{ScratchFolder, Store};
use argus_resolve::tree::{Entry, SourceTree, path_of};
use clap::Args;

use super::{
    installed_paths::follow_layout,
    kept::Kept,
    node_session::{
        Look, Running, Session, read_for_node, steers_babel, write_if_changed, write_own_files,
    },
    unpack::write_folder,
};
use crate::{
    declared_tree::{ActionInputs, DeclaredTree},
    error::ActionError,
};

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
    /// The one that this action has started, if any.
    own_session: OnceLock<Arc<Session>>,
    pub(super) outputs: Mutex<Outputs>,
    /// The files that only Node can answer for.
    pub(super) asked: Mutex<BTreeSet<String>>,
    /// Why each of these files was not compiled.
    pub(super) failures: Mutex<BTreeMap<String, String>>,
}

struct Toolchain {
    node: PathBuf,
    tools: DeclaredTree,
    /// Of all that Node sees. Only a worker is told the digests of its inputs.
    digest: Option<Digest>,
}

/// The files of one folder that tell Babel which config holds there, by name.
type Steering = Vec<(String, Vec<u8>)>;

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
            own_session: OnceLock::new(),
            outputs: Mutex::default(),
            asked: Mutex::default(),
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
        write_own_files(self.context.sources, "", &root)?;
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
            let steers =
                |(name, entry): &&(String, Entry)| *entry == Entry::File && steers_babel(name);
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
        ask: impl Fn(&dyn Preprocessor) -> Result<Prepared, String>,
    ) -> Result<Prepared, String> {
        self.asked.lock().unwrap().insert(file.name.into());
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
        let Context { sources, store, .. } = self.context;
        let holds = |(_, looks): &(Result<String, String>, Vec<(Look, Digest)>)| {
            looks.iter().all(|(look, seen)| look.view(sources) == *seen)
        };
        let ask_in = |session: Arc<Session>| {
            session.folders.lock().unwrap().extend(folders.clone());
            session.asked.lock().unwrap().insert(file.name.into());
            let answer = self.run(toolchain, &session, &files, &ask);
            let is_own = self.own_session.get().is_some_and(|own| Arc::ptr_eq(own, &session));
            (answer, session.looks(&toolchain.tools, is_own.then_some(sources)))
        };
        // Another action's answer, or its Node, serves only if it saw the files as they are here.
        let stored = store_key.and_then(|key| store.get(key)).filter(holds);
        let answer = stored.unwrap_or_else(|| {
            let of_kept = self.kept_session(toolchain, &folders).map(ask_in).filter(holds);
            let own =
                || self.own_session.get_or_init(|| SESSIONS.replace(toolchain.digest)).clone();
            let answer = of_kept.unwrap_or_else(|| ask_in(own()));
            store_key.filter(|_| answer.0.is_ok()).inspect(|key| store.put(*key, &answer));
            answer
        });
        let answer = answer.0.inspect_err(note)?;
        let prepared: Prepared = serde_json::from_str(&answer).expect("it was written just so");
        self.outputs.lock().unwrap().insert(key, prepared.clone());
        Ok(prepared)
    }

    /// One that has started, and has seen these folders as they are now or not at all.
    fn kept_session(
        &self,
        toolchain: &Toolchain,
        folders: &BTreeMap<String, Digest>,
    ) -> Option<Arc<Session>> {
        let kept = SESSIONS.find(toolchain.digest?).filter(|_| self.own_session.get().is_none())?;
        let has_started = kept.running.wait().is_ok();
        let seen = kept.folders.lock().unwrap().clone();
        let agrees = folders.iter().all(|(name, now)| seen.get(name).is_none_or(|it| it == now));
        (has_started && agrees).then_some(kept)
    }

    /// Gives the answer as JSON. Plugins write paths into code, and none may name the temporary folder.
    fn run(
        &self,
        toolchain: &Toolchain,
        session: &Session,
        files: &[(String, Vec<u8>)],
        ask: impl Fn(&dyn Preprocessor) -> Result<Prepared, String>,
    ) -> Result<String, String> {
        let started =
            session.running.get_or_init(|| self.start(toolchain).map_err(|it| it.to_string()));
        let running = started.as_ref().map_err(|why| format!("Cannot start Node: {why}"))?;
        for (name, bytes) in files {
            write_if_changed(&running.root.join(name), bytes).map_err(|error| error.to_string())?;
        }
        let portable =
            |text: String| text.replace(&*running.root.to_string_lossy(), names::VIRTUAL_ROOT);
        let prepared = ask(&*running.preprocessor).map_err(|why| {
            portable(why)
                + "\nOf the packages, Node sees only the `tools` of the `argus_project`, which `argus sync` lists."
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
