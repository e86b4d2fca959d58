//! One load's access to the disk and to Node. It remembers what was read and what to warn of.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use argus_core::{digest::Digest, names, ports::ToolInputs};
use argus_files::Store;
use argus_node::{
    Conversation, Inputs, NodeError, Pool,
    protocol::{EnterCheckout, ReadConfig, Request},
};
use serde_json::{Map, Value};

use crate::{Checkout, ConfigError, Platform, paths, plan::Transformer, settings::ArgusSettings};

pub(crate) struct Reader {
    pub(crate) store: Store,
    /// The run's root. Until that is known, the folder of the config.
    pub(crate) root: PathBuf,
    /// Where Jest would be started: the nearest folder with a `package.json`.
    pub(crate) working_folder: PathBuf,
    pub(crate) argus: ArgusSettings,
    /// Jest's options that were given as flags.
    pub(crate) flags: Map<String, Value>,
    /// `--babel`
    pub(crate) distrusts_swc: bool,
    /// The keys of `babelPlugins` that have named a plugin.
    pub(crate) used_plugin_choices: BTreeSet<String>,
    /// The names of the options that Argus honours in a project.
    pub(crate) known_options: BTreeSet<String>,
    pub(crate) ignored_options: BTreeSet<String>,
    /// The variables that the config gives to tests.
    pub(crate) env: BTreeMap<String, String>,
    /// For each Babel transformer whose output holds in any checkout, its plugins and their options.
    pub(crate) fingerprints: Vec<(Transformer, Digest)>,
    conversation: Conversation,
    /// It has been asked about the Babel config of the project that is being read.
    tools: Option<Pool>,
    /// Node enters it before the first request.
    pub(crate) checkout: Option<Checkout>,
    has_asked: bool,
    files: BTreeSet<PathBuf>,
    read_files: BTreeSet<PathBuf>,
    listed_folders: BTreeSet<PathBuf>,
    warnings: Vec<String>,
}

impl Reader {
    pub(crate) fn new(
        store: &Store,
        folder: &Path,
        topic: &str,
        checkout: Option<&Checkout>,
    ) -> Self {
        // What Node cannot see is not noted, so its answers could go stale.
        let answers = if checkout.is_some() { &Store::disabled() } else { store };
        let working_folder = paths::working_folder(folder);
        Self {
            store: store.clone(),
            root: folder.into(),
            argus: ArgusSettings::default(),
            working_folder: working_folder.into(),
            flags: Map::new(),
            distrusts_swc: false,
            used_plugin_choices: BTreeSet::new(),
            known_options: BTreeSet::new(),
            ignored_options: BTreeSet::new(),
            env: BTreeMap::new(),
            conversation: Conversation::new(
                answers,
                working_folder,
                &format!("{} {topic}", folder.display()),
            ),
            checkout: checkout.cloned(),
            has_asked: false,
            tools: None,
            listed_folders: BTreeSet::new(),
            fingerprints: Vec::new(),
            files: BTreeSet::new(),
            read_files: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }

    pub(crate) fn platform(&self) -> Option<&'static str> {
        self.argus.platform.map(Platform::name)
    }

    /// How messages name a file.
    pub(crate) fn display(&self, path: &Path) -> String {
        paths::name(&self.root, path)
    }

    pub(crate) fn exists(&mut self, path: &Path) -> bool {
        self.files.insert(path.into());
        path.is_file()
    }

    /// Makes the file's content an input of the load.
    pub(crate) fn note_read(&mut self, path: &Path) {
        self.files.insert(path.into());
        self.read_files.insert(path.into());
    }

    pub(crate) fn json(&mut self, path: &Path) -> Result<Value, ConfigError> {
        self.note_read(path);
        parse_json(&self.display(path), argus_files::read_text(path)?)
    }

    /// The `package.json` of `folder`; null when there is none.
    pub(crate) fn manifest(&mut self, folder: &Path) -> Result<Value, ConfigError> {
        let path = folder.join("package.json");
        if self.exists(&path) { self.json(&path) } else { Ok(Value::Null) }
    }

    /// What a config file exports. Only JSON is read without Node.
    pub(crate) fn config(&mut self, path: &Path) -> Result<Value, ConfigError> {
        if path.extension().is_some_and(|extension| extension == "json") {
            return self.json(path);
        }
        // Node would read text in another encoding as something else, without a word.
        argus_files::read_text(path)?;
        self.ask_config(&self.display(path), &ReadConfig { file: path.into() })
    }

    /// Evaluates a config. The variables that it sets reach the tests, as they do under Jest.
    pub(crate) fn ask_config<R: Request>(
        &mut self,
        subject: &str,
        request: &R,
    ) -> Result<R::Reply, ConfigError> {
        let answer = self.ask(subject, request)?;
        self.env.extend(self.conversation.last_assigned());
        Ok(answer)
    }

    pub(crate) fn ask<R: Request>(
        &mut self,
        subject: &str,
        request: &R,
    ) -> Result<R::Reply, ConfigError> {
        let is_first = !std::mem::replace(&mut self.has_asked, true);
        if let Some(Checkout { root, ignored }) = self.checkout.as_ref().filter(|_| is_first) {
            self.ask(subject, &EnterCheckout { root: root.clone(), ignored: ignored.clone() })?;
        }
        self.conversation.ask(request).map_err(|error| failure(subject, error))
    }

    /// Asks the process that will compile the files of the project in `folder`. So Babel loads once,
    /// and its work does not rest on what Jest's config read.
    pub(crate) fn ask_tools<R: Request>(
        &mut self,
        subject: &str,
        folder: &Path,
        request: &R,
    ) -> Result<R::Reply, ConfigError> {
        // A process that has entered a checkout must not compile for the cache that `argus` reads.
        if self.checkout.is_some() {
            return self.ask(subject, request);
        }
        let pool = self.take_tools(folder);
        let (reply, read) = (pool.ask_in_public(request, None), pool.inputs());
        self.files.extend(read.files);
        self.read_files.extend(read.read_files);
        self.listed_folders.extend(read.listed_folders);
        self.tools = Some(pool);
        reply.map_err(|error| failure(subject, error))
    }

    /// The processes for Babel and the transformers of the project in `folder`.
    pub(crate) fn take_tools(&mut self, folder: &Path) -> Pool {
        let place =
            names::relative(&self.working_folder.to_string_lossy(), &folder.to_string_lossy());
        let fresh =
            Pool::new(&self.store, &self.working_folder, &format!("tools of {place}"), &self.env);
        self.tools.take().filter(|it| it.is_like(&fresh)).unwrap_or(fresh)
    }

    /// The names in a folder, as a fresh checkout has them if that is what is being read.
    pub(crate) fn list(&mut self, folder: &Path) -> Vec<String> {
        self.listed_folders.insert(folder.into());
        let is_ignored = |path: &Path| {
            self.checkout.iter().flat_map(|it| &it.ignored).any(|it| path.starts_with(it))
        };
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let kept = entries.filter(|entry| !is_ignored(&entry.path()));
        kept.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    /// Says it once, however many projects give cause. Every run repeats it, so it keeps to one line.
    pub(crate) fn warn(&mut self, mut warning: String) {
        warning.truncate(warning.find('\n').unwrap_or(warning.len()));
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// The warnings, and what the load rests on.
    pub(crate) fn finish(self) -> (Vec<String>, ConfigInputs) {
        let Self { files, read_files, listed_folders, .. } = self;
        let of_node = self.conversation.finish();
        (self.warnings, ConfigInputs { of_node, files, read_files, listed_folders })
    }
}

fn failure(subject: &str, error: NodeError) -> ConfigError {
    match error {
        NodeError::NotStarted(source) => ConfigError::NoNode { subject: subject.into(), source },
        source => ConfigError::Evaluation { subject: subject.into(), source },
    }
}

/// What a load read or looked for, in packages too. A change to it calls for a new load.
#[derive(Clone)]
pub struct ConfigInputs {
    of_node: Arc<Inputs>,
    files: BTreeSet<PathBuf>,
    read_files: BTreeSet<PathBuf>,
    listed_folders: BTreeSet<PathBuf>,
}

impl ConfigInputs {
    pub fn paths(&self) -> ToolInputs {
        let mut paths = self.of_node.paths();
        paths.files.extend(self.files.iter().cloned());
        paths.read_files.extend(self.read_files.iter().cloned());
        paths.listed_folders.extend(self.listed_folders.iter().cloned());
        paths
    }
}

/// Comments and trailing commas are allowed.
pub(crate) fn parse_json(origin: &str, mut text: String) -> Result<Value, ConfigError> {
    let invalid = |error: &dyn std::fmt::Display| ConfigError::Invalid {
        origin: origin.into(),
        reason: format!("not valid JSON: {error}"),
    };
    json_strip_comments::strip(&mut text).map_err(|error| invalid(&error))?;
    serde_json::from_str(&text).map_err(|error| invalid(&error))
}
