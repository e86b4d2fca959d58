//! Sends the files that need it through the project's own Babel plugins and Jest transformers, in
//! one Node process that starts at the first such file.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use argus_core::{
    config::ProjectConfig,
    digest::Digest,
    pattern::PathPatterns,
    ports::{Preprocessed, Preprocessor},
};
use serde::Deserialize;
use serde_json::Value;

use crate::{
    Project,
    babel::Trigger,
    node::{Host, scripts_digest},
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
                host: Host::new(
                    &reader.store,
                    &self.folder,
                    &self.digest().to_string(),
                    &reader.env,
                ),
                plan: self,
                root: reader.root.clone(),
            })
        });
        Project { config, preprocessor, tools, ..Project::default() }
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

struct ProjectTools {
    plan: Plan,
    root: PathBuf,
    host: Host,
}

#[derive(Deserialize)]
struct Output {
    code: String,
    map: Option<String>,
}

impl Preprocessor for ProjectTools {
    fn identity(&self) -> Digest {
        self.host.identity()
    }

    fn preprocess(&self, name: &str, source: &str) -> Option<Result<Preprocessed, String>> {
        let mut question = self.plan.question(name, source)?;
        let file = paths::absolute(&self.root, name);
        question["file"] = file.to_str().into();
        question["source"] = source.into();
        Some(self.host.ask(&question).map_err(|error| error.to_string()).and_then(|answer| {
            let Output { code, map } = serde_json::from_value(answer).map_err(|e| e.to_string())?;
            Ok(Preprocessed { code, map })
        }))
    }
}
