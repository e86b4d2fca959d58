//! Turns a module's name into its code, cached by content.

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    sync::Arc,
};

use argus_core::{
    config::SyntaxConfig,
    digest::Digest,
    engine::EngineKind,
    names,
    pattern::PathPatterns,
    ports::{Activity, Prepared, Preprocessed, Preprocessor, SourceFile},
    program::Harness,
    selection::Covered,
    syntax::Shipped,
};
use argus_resolve::{
    SourceTree, Sources, framework,
    tree::{self, digest_of},
};
use argus_transform::{CoverageComments, Imports, Module, Options, TransformError};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use crate::{
    assets::Assets,
    error::BundleError,
    javascript::{quote, throw},
};

/// How a project's modules are compiled.
#[derive(Clone, Copy)]
pub struct Compiling<'a> {
    pub engine: EngineKind,
    pub coverage: bool,
    pub preprocessor: Option<&'a dyn Preprocessor>,
    /// How many modules may be compiled at once. Zero is one for each processor.
    pub workers: usize,
    pub activity: &'a Activity,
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
    /// The plugin or the transformer for which Node compiled it.
    pub(crate) cause_for_node: Option<String>,
}

pub(crate) struct Loader<'a> {
    pub(crate) sources: Sources<'a>,
    pub(crate) compiling: Compiling<'a>,
    assets: Assets<'a>,
    covered: Option<Covered>,
    /// Jest's `transformIgnorePatterns`.
    ignored: PathPatterns,
    /// Modules that serve the tests, and so are not instrumented.
    harness: Vec<String>,
    /// The choices that shape the code of every module. Projects that agree on them share it.
    choices: Digest,
    shipped: Option<Shipped>,
}

impl<'a> Loader<'a> {
    pub(crate) fn new(
        sources: Sources<'a>,
        compiling: Compiling<'a>,
        harness: &Harness,
    ) -> Result<Self, BundleError> {
        Ok(Self {
            assets: Assets::new(sources.config)?,
            covered: compiling.coverage.then(|| Covered::new(sources.config)).transpose()?,
            ignored: PathPatterns::in_project(
                &sources.config.transform.ignore_patterns,
                sources.config,
            )?,
            harness: harness.names().cloned().collect(),
            choices: Digest::of_json(&(
                &sources.config.transform.syntax,
                compiling.coverage.then_some(sources.config.coverage.coverage_provider),
                sources.config.resolve.is_bundle,
            )),
            shipped: None,
            sources,
            compiling,
        })
    }

    /// For a release, a loader that compiles as Metro does. Tests may still switch `Platform.OS`.
    pub(crate) fn for_release(&self, harness: &Harness) -> Result<Option<Self>, BundleError> {
        let config = self.sources.config;
        if !config.transform.is_release {
            return Ok(None);
        }
        let shipped = Shipped { defines: BTreeMap::new(), ..config.app().metro.shipped };
        let choices = Digest::of_json(&(self.choices, &shipped));
        let loader = Self::new(self.sources.clone(), self.compiling, harness)?;
        Ok(Some(Self { choices, shipped: Some(shipped), ..loader }))
    }

    /// Whether the file still has this content. The framework's never change.
    pub(crate) fn is_unchanged(&self, name: &str, content: Digest) -> bool {
        let tree = &*self.sources.tree;
        framework::path_of(name).is_some()
            || digest_of(tree, &tree::path_of(tree, name)) == Some(content)
    }

    fn preprocessor_for(&self, name: &str) -> Option<&'a dyn Preprocessor> {
        self.compiling.preprocessor.filter(|_| {
            framework::path_of(name).is_none()
                && extension(name) != "json"
                && self.assets.exports_of(name).is_none()
        })
    }

    fn folder_holds(&self, folder: &str, start: &str) -> bool {
        let tree = &*self.sources.tree;
        tree.list(&tree::path_of(tree, folder)).iter().any(|(entry, _)| entry.starts_with(start))
    }

    /// The Babel plugin or the transformer that would send the module to Node. It compiles nothing.
    pub(crate) fn cause_for_node(&self, name: &str) -> Option<String> {
        let (preprocessor, tree) = (self.preprocessor_for(name)?, &*self.sources.tree);
        let (bytes, cause) = (tree.read(&tree::path_of(tree, name)).ok()?, OnceCell::new());
        let file = SourceFile {
            name,
            text: str::from_utf8(&bytes).unwrap_or_default(),
            is_covered: false,
            goes_to_node: &|it| Err(cause.get_or_init(|| it.to_owned()).clone()),
            folder_holds: &|folder, start| self.folder_holds(folder, start),
        };
        preprocessor.prepare(&file).ok();
        cause.into_inner()
    }

    pub(crate) fn load(&self, name: &str) -> Loaded {
        let (tree, path): (&dyn SourceTree, _) = match framework::path_of(name) {
            Some(path) => (&*self.sources.framework, path),
            None => (&*self.sources.tree, tree::path_of(&*self.sources.tree, name)),
        };
        let preprocessor = self.preprocessor_for(name);
        // Without a preprocessor, the content says all, and the file need not be read.
        let known = tree.known_digest(&path).filter(|_| preprocessor.is_none());
        if let Some(loaded) = known.and_then(|it| self.stored(self.key(name, it), it)) {
            return loaded;
        }
        let bytes = match tree.read(&path) {
            Ok(bytes) => bytes,
            Err(error) => return module_that_throws(&format!("Cannot read {name}: {error}")),
        };
        let content = Digest::of(&bytes);
        let text = str::from_utf8(&bytes).ok().map(|it| it.strip_prefix('\u{feff}').unwrap_or(it));
        // A transformer of images goes by their names.
        if let Some(preprocessor) = preprocessor.filter(|_| text.is_some() || !names::is_code(name))
        {
            let last_cause = RefCell::new(None);
            let loaded = self.load_through(preprocessor, name, text, content, &last_cause);
            return loaded.unwrap_or_else(|message| Loaded {
                cause_for_node: last_cause.take(),
                ..module_that_throws(&message)
            });
        }
        let key = self.key(name, content);
        self.stored(key, content).unwrap_or_else(|| {
            let module = self.translate(name, text, &Prepared::Untouched);
            self.store(key, content, code_of(name, text, module))
        })
    }

    /// The key holds what the preprocessor made of the file, and not why. So when something that
    /// its tools read has changed, only the modules that come out differently get new keys.
    fn load_through(
        &self,
        preprocessor: &dyn Preprocessor,
        name: &str,
        text: Option<&str>,
        content: Digest,
        last_cause: &RefCell<Option<String>>,
    ) -> Result<Loaded, String> {
        let file = SourceFile {
            name,
            text: text.unwrap_or_default(),
            is_covered: self.is_instrumented(name),
            goes_to_node: &|cause| {
                self.compiling.activity.send_to_node(name, cause);
                last_cause.replace(Some(cause.to_owned()));
                Ok(())
            },
            folder_holds: &|folder, start| self.folder_holds(folder, start),
        };
        let attempt = |prepared: &Prepared| {
            let key = Digest::of_json(&(self.key(name, content), prepared));
            let cause_for_node =
                last_cause.take().filter(|_| matches!(prepared, Prepared::Compiled(_)));
            if let Some(loaded) = self.stored(key, content) {
                return Ok(Loaded { cause_for_node, ..loaded });
            }
            let module = self.translate(name, text, prepared)?;
            Ok(Loaded {
                cause_for_node,
                ..self.store(key, content, code_of(name, text, Ok(module)))
            })
        };
        let prepared = preprocessor.prepare(&file)?;
        let mut error: TransformError = match attempt(&prepared) {
            Ok(loaded) => return Ok(loaded),
            Err(error) => error,
        };
        // Babel has the last word on what is valid. If it refuses too, swc's error has the place.
        let second_opinion = match prepared {
            Prepared::Compiled(_) => Ok(None),
            _ if error.is_left_to_babel() => Ok(preprocessor.compile_with_babel(&file)?),
            _ => preprocessor.compile_with_babel(&file),
        };
        // Node may be missing or may have stopped, which another run can mend.
        let is_settled = second_opinion.is_ok();
        if let Ok(Some(output)) = second_opinion {
            match attempt(&Prepared::Compiled(output)) {
                Ok(loaded) => return Ok(loaded),
                Err(in_output) if error.is_left_to_babel() => error = in_output,
                Err(_) => {}
            }
        }
        let key = Digest::of_json(&(self.key(name, content), &error));
        let refusal = self.store(key, content, code_of(name, text, Err(error)));
        Ok(Loaded { content: is_settled.then_some(content), ..refusal })
    }

    fn stored(&self, key: Digest, content: Digest) -> Option<Loaded> {
        Some(Loaded {
            content: Some(content),
            key,
            code: self.sources.store.get(key)?,
            cause_for_node: None,
        })
    }

    fn store(&self, key: Digest, content: Digest, code: Code) -> Loaded {
        self.sources.store.put(key, &code);
        Loaded { content: Some(content), key, code: Arc::new(code), cause_for_node: None }
    }

    /// The code that `key` names, made again if the store has lost it.
    pub(crate) fn reload(&self, name: &str, key: Digest) -> Arc<Code> {
        self.sources.store.get(key).unwrap_or_else(|| {
            let loaded = self.load(name);
            if loaded.key == key {
                return loaded.code;
            }
            module_that_throws(&format!("{name} changed while Argus was running. Run it again."))
                .code
        })
    }

    fn key(&self, name: &str, content: Digest) -> Digest {
        let mut key = Digest::builder();
        key.part(self.sources.tool)
            .part(self.compiling.engine.to_string())
            .part(name)
            .part(content);
        if framework::path_of(name).is_none() {
            key.part(self.choices)
                .part([self.is_instrumented(name), self.ignored.is_match(name)].map(u8::from));
            key.part(self.assets.exports_of(name).map(|it| it.to_string()).unwrap_or_default());
        }
        key.finish()
    }

    fn is_instrumented(&self, name: &str) -> bool {
        self.covered.as_ref().is_some_and(|covered| covered.includes(name))
            && !self.harness.iter().any(|harness| harness == name)
    }

    /// People edit only their own files, and a bundle's code is checked as Metro would ship it.
    fn marks_functions_of(&self, name: &str) -> bool {
        names::is_first_party(name) && !self.sources.config.resolve.is_bundle
    }

    /// `text` is absent when the file is not UTF-8.
    fn translate(
        &self,
        name: &str,
        text: Option<&str>,
        prepared: &Prepared,
    ) -> Result<Module, TransformError> {
        let is_ours = framework::path_of(name).is_some();
        let plain = |code| Ok(Module { code, ..Module::default() });
        if let Some(exports) = self.assets.exports_of(name).filter(|_| !is_ours) {
            return plain(format!("module.exports={exports};"));
        }
        let provider = self.sources.config.coverage.coverage_provider;
        let comments = CoverageComments { provider, original: text.unwrap_or_default() };
        let project_syntax = &self.sources.config.transform.syntax;
        let (source, syntax) = match (prepared, text) {
            (Prepared::Compiled(output), _) => return self.finish_compiled(name, output, comments),
            (_, None) => {
                let message =
                    format!("{name} is not UTF-8 text. Save it as UTF-8.{}", advice(name));
                return plain(throw("Error", &message));
            }
            (_, Some(source)) if extension(name) == "json" => return json_module(source),
            (_, Some(source)) if is_ours => (source, &SyntaxConfig::default()),
            (Prepared::ForSwc(syntax), Some(source)) => (source, syntax),
            (Prepared::Untouched, Some(source)) if self.ignored.is_match(name) => {
                (source, &project_syntax.for_ignored_file())
            }
            (Prepared::Untouched, Some(source)) => (source, project_syntax),
        };
        let coverage = !is_ours && self.is_instrumented(name);
        let options = Options {
            engine: self.compiling.engine,
            syntax,
            coverage,
            comments,
            marks_functions: self.marks_functions_of(name),
            input_map: None,
        };
        self.transform(name, source, &options)
    }

    fn transform(
        &self,
        name: &str,
        code: &str,
        options: &Options,
    ) -> Result<Module, TransformError> {
        let shipped = self.shipped.clone().or_else(|| options.syntax.shipped.clone());
        let syntax = &SyntaxConfig { shipped, ..options.syntax.clone() };
        argus_transform::transform(name, code, &Options { syntax, ..*options })
    }

    /// The output of the project's tools must still be lowered for Hermes, and its requests found.
    fn finish_compiled(
        &self,
        name: &str,
        output: &Preprocessed,
        comments: CoverageComments,
    ) -> Result<Module, TransformError> {
        let options = Options {
            engine: self.compiling.engine,
            syntax: &self.sources.config.transform.syntax.for_babel_output(),
            coverage: self.is_instrumented(name) && !output.is_instrumented,
            comments,
            marks_functions: self.marks_functions_of(name),
            input_map: output.map.as_deref(),
        };
        let module = self.transform(name, &output.code, &options)?;
        Ok(Module { coverage: module.coverage.or_else(|| output.coverage.clone()), ..module })
    }
}

fn code_of(name: &str, text: Option<&str>, module: Result<Module, TransformError>) -> Code {
    Code {
        module: module.unwrap_or_else(|error| syntax_error_module(name, &error)),
        source: text.filter(|_| names::is_first_party(name)).map(String::from),
    }
}

fn module_that_throws(message: &str) -> Loaded {
    let refusals = vec![TransformError { message: message.into(), position: None }];
    let imports = Imports { refusals, ..Imports::default() };
    let module = Module { code: throw("Error", message), imports, ..Module::default() };
    Loaded {
        content: None,
        key: Digest::of(message),
        code: Arc::new(Code { module, source: None }),
        cause_for_node: None,
    }
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn advice(name: &str) -> &'static str {
    if extension(name) == "json" || names::is_code(name) {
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
    let imports = Imports { refusals: vec![error.clone()], ..Imports::default() };
    Module { code, mappings, imports, ..Module::default() }
}
