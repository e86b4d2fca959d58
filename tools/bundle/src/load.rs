//! Turns a module's name into its code, cached by content.

use std::sync::Arc;

use argus_core::{
    config::{ProjectConfig, SyntaxConfig},
    digest::Digest,
    engine::EngineKind,
    names,
    ports::Preprocessor,
};
use argus_files::Store;
use argus_transform::{Module, Options, TransformError};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::{
    BundleError, SourceTree,
    assets::Assets,
    coverage::Covered,
    framework::{self, Framework},
    javascript::{quote, throw},
    tree::{self, digest_of},
};

const CODE_EXTENSIONS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];

/// Everything that decides what a suite's modules are.
pub(crate) struct Suite<'a> {
    pub(crate) tree: Arc<dyn SourceTree>,
    pub(crate) framework: Arc<Framework>,
    pub(crate) config: &'a ProjectConfig,
    pub(crate) engine: EngineKind,
    pub(crate) coverage: bool,
    pub(crate) preprocessor: Option<&'a dyn Preprocessor>,
    pub(crate) store: &'a Store,
    /// Of Argus itself.
    pub(crate) tool: Digest,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Code {
    pub(crate) module: Module,
    /// The text of a first-party module.
    pub(crate) source: Option<String>,
}

pub(crate) struct Loaded {
    /// Of the file. `None` when the code does not follow from it alone, and so is not cached.
    pub(crate) content: Option<Digest>,
    /// Names the code, here and in the store.
    pub(crate) key: Digest,
    pub(crate) code: Arc<Code>,
}

pub(crate) struct Loader<'a> {
    pub(crate) suite: Suite<'a>,
    assets: Assets<'a>,
    covered: Option<Covered>,
    /// Modules that serve the tests, and so are not instrumented.
    pub(crate) harness: Vec<String>,
    /// The choices that shape the code of the project's modules.
    pub(crate) choices: Digest,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(suite: Suite<'a>) -> Result<Self, BundleError> {
        let preprocessor = suite.preprocessor.map(Preprocessor::identity);
        Ok(Self {
            assets: Assets::new(suite.config)?,
            covered: suite.coverage.then(|| Covered::new(suite.config)).transpose()?,
            harness: Vec::new(),
            choices: Digest::of_json(&(&suite.config.transform, preprocessor)),
            suite,
        })
    }

    /// Whether the file still has this content. The framework's never change.
    pub(crate) fn is_unchanged(&self, name: &str, content: Digest) -> bool {
        let tree = &*self.suite.tree;
        framework::path_of(name).is_some()
            || digest_of(tree, &tree::path_of(tree, name)) == Some(content)
    }

    pub(crate) fn load(&self, name: &str) -> Loaded {
        let (tree, path): (&dyn SourceTree, _) = match framework::path_of(name) {
            Some(path) => (&*self.suite.framework, path),
            None => (&*self.suite.tree, tree::path_of(&*self.suite.tree, name)),
        };
        let cached = |content| {
            let key = self.key(name, content);
            Some(Loaded { content: Some(content), key, code: self.suite.store.get(key)? })
        };
        if let Some(loaded) = tree.known_digest(&path).and_then(cached) {
            return loaded;
        }
        let bytes = match tree.read(&path) {
            Ok(bytes) => bytes,
            Err(error) => return unsettled(&format!("Cannot read {name}: {error}")),
        };
        let content = Digest::of(&bytes);
        cached(content).unwrap_or_else(|| match self.translate(name, bytes) {
            Ok(code) => {
                let key = self.key(name, content);
                self.suite.store.put(key, &code);
                Loaded { content: Some(content), key, code: Arc::new(code) }
            }
            Err(message) => unsettled(&message),
        })
    }

    /// The code that `key` names, made again if the store has lost it.
    pub(crate) fn reload(&self, name: &str, key: Digest) -> Arc<Code> {
        self.suite.store.get(key).unwrap_or_else(|| {
            let loaded = self.load(name);
            if loaded.key == key {
                return loaded.code;
            }
            unsettled(&format!("{name} changed while Argus was running. Run it again.")).code
        })
    }

    fn key(&self, name: &str, content: Digest) -> Digest {
        let mut key = Digest::builder();
        key.part(self.suite.tool).part(self.suite.engine.to_string()).part(name).part(content);
        if framework::path_of(name).is_none() {
            key.part(self.choices).part([u8::from(self.is_instrumented(name))]);
        }
        key.finish()
    }

    fn is_instrumented(&self, name: &str) -> bool {
        self.covered.as_ref().is_some_and(|covered| covered.includes(name))
            && !self.harness.iter().any(|harness| harness == name)
    }

    /// Fails only when the preprocessor does, which another try may mend.
    fn translate(&self, name: &str, bytes: Vec<u8>) -> Result<Code, String> {
        let is_ours = framework::path_of(name).is_some();
        let plain = |code| Code { module: Module { code, ..Module::default() }, source: None };
        if let Some(exports) = self.assets.exports_of(name).filter(|_| !is_ours) {
            return Ok(plain(format!("module.exports={exports};")));
        }
        let Ok(text) = String::from_utf8(bytes) else {
            // A transformer of images goes by their names.
            let is_code = CODE_EXTENSIONS.contains(&extension(name));
            let preprocessor = self.suite.preprocessor.filter(|_| !is_code);
            if let Some(done) = preprocessor.and_then(|it| it.preprocess(name, "")).transpose()? {
                let module = self.transform(name, &done.code, &SyntaxConfig::default(), None);
                let module = module.unwrap_or_else(|error| syntax_error_module(name, &error));
                return Ok(Code { module, source: None });
            }
            let message = format!("{name} is not UTF-8 text. Save it as UTF-8.{}", advice(name));
            return Ok(plain(throw("Error", &message)));
        };
        let source = text.strip_prefix('\u{feff}').unwrap_or(&text);
        let module = if extension(name) == "json" {
            json_module(source)
        } else if is_ours {
            self.transform(name, source, &SyntaxConfig::default(), None)
        } else {
            let syntax = &self.suite.config.transform.syntax;
            let preprocessed = self.suite.preprocessor.and_then(|it| it.preprocess(name, source));
            match preprocessed.transpose()? {
                Some(done) => self.transform(name, &done.code, syntax, done.map.as_deref()),
                None => self.transform(name, source, syntax, None),
            }
        };
        Ok(Code {
            module: module.unwrap_or_else(|error| syntax_error_module(name, &error)),
            source: (!is_ours && names::is_first_party(name)).then(|| source.into()),
        })
    }

    fn transform(
        &self,
        name: &str,
        source: &str,
        syntax: &SyntaxConfig,
        input_map: Option<&str>,
    ) -> Result<Module, TransformError> {
        let coverage = framework::path_of(name).is_none() && self.is_instrumented(name);
        let options = Options { engine: self.suite.engine, syntax, coverage, input_map };
        argus_transform::transform(name, source, &options)
    }
}

fn unsettled(message: &str) -> Loaded {
    let module = Module { code: throw("Error", message), ..Module::default() };
    Loaded {
        content: None,
        key: Digest::of(message),
        code: Arc::new(Code { module, source: None }),
    }
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn advice(name: &str) -> &'static str {
    if extension(name) == "json" || CODE_EXTENSIONS.contains(&extension(name)) {
        return "";
    }
    "\nIf this file is not code, map it to a stub with moduleNameMapper."
}

fn json_module(source: &str) -> Result<Module, TransformError> {
    serde_json::from_str::<IgnoredAny>(source).map_err(|error| TransformError {
        message: error.to_string(),
        position: error.line().try_into().ok().zip(error.column().try_into().ok()),
    })?;
    let code = format!("module.exports=JSON.parse({});", quote(source));
    Ok(Module { code, ..Module::default() })
}

/// Throws when it is required, from the place of the error, so the report shows that line.
fn syntax_error_module(name: &str, error: &TransformError) -> Module {
    let (place, mappings) = match error.position {
        Some((line, column)) => {
            let segment = [0, 0, i64::from(line.max(1)) - 1, i64::from(column.max(1)) - 1];
            let mappings = sourcemap::vlq::generate_vlq_segment(&segment).unwrap_or_default();
            (format!("{name}:{line}:{column}"), mappings)
        }
        None => (name.into(), String::new()),
    };
    let code = throw("SyntaxError", &format!("{place}: {error}{}", advice(name)));
    Module { code, mappings, ..Module::default() }
}
