//! Sends the files that need it through the project's own Babel plugins and Jest transformers, in
//! one Node process that starts at the first such file.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    pattern::PathPatterns,
    ports::{Preprocessed, Preprocessor},
};
use argus_files::Store;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Project,
    babel::Trigger,
    node::{Inputs, Node, scripts_digest},
    paths,
    reader::Reader,
};

pub(crate) struct Plan {
    folder: PathBuf,
    /// Jest's `transformIgnorePatterns`.
    pub(crate) ignored: PathPatterns,
    pub(crate) transformers: Vec<Transformer>,
    pub(crate) babel: Option<Babel>,
}

pub(crate) struct Transformer {
    pub(crate) name: String,
    pub(crate) pattern: String,
    pub(crate) files: PathPatterns,
    pub(crate) question: Value,
}

pub(crate) struct Babel {
    /// Tells Node where the config is.
    pub(crate) project: Value,
    pub(crate) plugins: Vec<Plugin>,
}

pub(crate) struct Plugin {
    pub(crate) name: String,
    /// Its place in the config, or the module to load.
    pub(crate) choice: Value,
    pub(crate) trigger: Trigger,
}

impl Plan {
    pub(crate) fn new(folder: &Path) -> Self {
        let (ignored, transformers) = Default::default();
        Self { folder: folder.into(), ignored, transformers, babel: None }
    }

    /// `pattern`, less the files of the transformers so far: Jest gives a file to the first match.
    pub(crate) fn unclaimed(&self, pattern: String) -> String {
        let claimed: Vec<_> = self.transformers.iter().map(|known| &*known.pattern).collect();
        if claimed.is_empty() {
            pattern
        } else {
            format!("^(?!.*(?:{})).*(?:{pattern})", claimed.join("|"))
        }
    }

    pub(crate) fn into_project(self, config: ProjectConfig, reader: &Reader) -> Project {
        let transformers = self.transformers.iter().map(|transformer| transformer.name.clone());
        let tools: Vec<_> =
            transformers.chain(self.plugins().map(|plugin| plugin.name.clone())).collect();
        let preprocessor = (!tools.is_empty()).then(|| -> Arc<dyn Preprocessor> {
            Arc::new(ProjectTools {
                key: self.digest(),
                plan: self,
                root: reader.root.clone(),
                store: reader.store.clone(),
                state: Mutex::default(),
            })
        });
        Project { config, preprocessor, tools, snapshot_resolver: None }
    }

    fn plugins(&self) -> impl Iterator<Item = &Plugin> {
        self.babel.iter().flat_map(|babel| &babel.plugins)
    }

    fn digest(&self) -> Digest {
        let mut digest = Digest::builder();
        digest.part(scripts_digest()).part(format!("{:?}", self.ignored));
        for transformer in &self.transformers {
            digest.part(&transformer.pattern).part(transformer.question.to_string());
        }
        for Plugin { name, choice, trigger } in self.plugins() {
            digest.part(name).part(choice.to_string()).part(trigger.describe());
        }
        digest.part(self.babel.as_ref().map(|babel| babel.project.to_string()).unwrap_or_default());
        digest.finish()
    }

    /// What to ask Node about a file, if anything.
    fn question(&self, name: &str, source: &str) -> Option<Value> {
        if let Some(transformer) = self.transformers.iter().find(|known| known.files.is_match(name))
        {
            let mut question = transformer.question.clone();
            question["ask"] = "transform".into();
            return Some(question);
        }
        let babel = self.babel.as_ref()?;
        let extension = Path::new(name).extension()?.to_str()?;
        if !["js", "jsx", "ts", "tsx", "mjs", "cjs", "mts", "cts"].contains(&extension) {
            return None;
        }
        let needed = babel.plugins.iter().filter(|plugin| plugin.trigger.is_met(name, source));
        let choices: Vec<_> = needed.map(|plugin| plugin.choice.clone()).collect();
        if choices.is_empty() || self.ignored.is_match(name) {
            return None;
        }
        let mut question = babel.project.clone();
        question["ask"] = "runBabel".into();
        question["plugins"] = choices.into();
        Some(question)
    }
}

/// A plugin's output may rest on any file: its own code, a macro, a `.env`. Those files are learnt
/// as it runs, and a change to one of them starts a new generation, with a new identity.
#[derive(Clone, Serialize, Deserialize)]
struct Generation {
    identity: Digest,
    inputs: Inputs,
}

#[derive(Default)]
struct State {
    generation: Option<Generation>,
    node: Option<(Node, SystemTime)>,
}

struct ProjectTools {
    plan: Plan,
    root: PathBuf,
    store: Store,
    key: Digest,
    state: Mutex<State>,
}

#[derive(Deserialize)]
struct Output {
    code: String,
    map: Option<String>,
}

impl ProjectTools {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn run(&self, question: &Value) -> Result<Value, String> {
        let mut state = self.state();
        let State { generation, node } = &mut *state;
        if node.as_mut().is_none_or(|(node, _)| !node.is_running()) {
            let started = SystemTime::now();
            *node = Some((Node::start(&self.plan.folder).map_err(|e| e.to_string())?, started));
        }
        let (node, started) = node.as_mut().expect("it was just started");
        let mut notes = Vec::new();
        let answer = node.ask(question, &mut notes);
        if let Some(generation) = generation.as_mut().filter(|_| !notes.is_empty()) {
            // Another run may have learnt more of the same generation meanwhile.
            let stored = self.store.get::<Generation>(self.key);
            if let Some(stored) = stored.filter(|stored| stored.identity == generation.identity) {
                generation.inputs.extend(stored.inputs);
            }
            for note in &notes {
                generation.inputs.record(note, *started);
            }
            self.store.put(self.key, generation);
        }
        answer.map_err(|error| error.to_string())
    }
}

impl Preprocessor for ProjectTools {
    fn identity(&self) -> Digest {
        let mut state = self.state();
        let known = state.generation.take().or_else(|| self.store.get(self.key));
        let generation = known.filter(|known| known.inputs.are_current()).unwrap_or_else(|| {
            state.node = None;
            let now = format!("{:?}", SystemTime::now());
            let identity = Digest::builder().part(self.key).part(now).finish();
            let generation = Generation { identity, inputs: Inputs::default() };
            self.store.put(self.key, &generation);
            generation
        });
        state.generation.insert(generation).identity
    }

    fn preprocess(&self, name: &str, source: &str) -> Option<Result<Preprocessed, String>> {
        let mut question = self.plan.question(name, source)?;
        let file = paths::absolute(&self.root, name);
        question["file"] = file.to_str().into();
        question["source"] = source.into();
        Some(self.run(&question).and_then(|answer| {
            let Output { code, map } = serde_json::from_value(answer).map_err(|e| e.to_string())?;
            Ok(Preprocessed { code, map })
        }))
    }
}
