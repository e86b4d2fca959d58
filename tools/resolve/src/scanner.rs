//! Finds what one module imports by parsing it, without the project's Babel.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use argus_core::{digest::Digest, names, ports::Preprocessor};
use argus_transform::Imports;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    framework,
    linker::{Linkage, Linker},
    sources::Sources,
    tree::{digest_of, path_of},
};

/// It holds while the file has this content, and the tree resolves as before.
#[derive(Serialize, Deserialize)]
pub struct Scanned {
    /// `None` when the linkage does not follow from the file alone.
    pub content: Option<Digest>,
    pub linkage: Linkage,
    /// Changes with either.
    pub digest: Digest,
}

pub type ScannedModules = FxHashMap<String, Arc<Scanned>>;

/// Gives a module's content and linkage by compiling it.
type Compile<'a> = &'a (dyn Fn(&str) -> (Option<Digest>, Linkage) + Sync);

pub struct Scanner<'a> {
    pub(crate) sources: &'a Sources<'a>,
    pub(crate) linker: &'a Linker<'a>,
    compile: Compile<'a>,
    preprocessor: Option<&'a dyn Preprocessor>,
    /// Those of earlier runs, and of this one.
    known: Mutex<ScannedModules>,
    has_scanned: AtomicBool,
}

impl<'a> Scanner<'a> {
    pub fn new(
        sources: &'a Sources<'a>,
        linker: &'a Linker<'a>,
        compile: Compile<'a>,
        preprocessor: Option<&'a dyn Preprocessor>,
        remembered: ScannedModules,
    ) -> Self {
        let known = Mutex::new(remembered);
        Self { sources, linker, compile, preprocessor, known, has_scanned: AtomicBool::new(false) }
    }

    /// All that is worth remembering, and whether any of it is new.
    pub fn finish(self) -> (ScannedModules, bool) {
        (self.known.into_inner().unwrap(), self.has_scanned.into_inner())
    }

    pub(crate) fn scan(&self, name: &str) -> Arc<Scanned> {
        let tree = &*self.sources.tree;
        let known = self.known.lock().unwrap().get(name).cloned();
        let is_current = |known: &Arc<Scanned>| {
            framework::path_of(name).is_some()
                || known.content.is_some() && digest_of(tree, &path_of(tree, name)) == known.content
        };
        known.filter(is_current).unwrap_or_else(|| {
            let (content, linkage) = self.parse(name).unwrap_or_else(|| (self.compile)(name));
            let digest = linkage.digest(name, content);
            let scanned = Arc::new(Scanned { content, linkage, digest });
            self.has_scanned.store(true, Ordering::Relaxed);
            self.known.lock().unwrap().insert(name.into(), scanned.clone());
            scanned
        })
    }

    /// `None` when only compiling the module can tell what it imports.
    fn parse(&self, name: &str) -> Option<(Option<Digest>, Linkage)> {
        let Sources { tree, config, store, tool, .. } = self.sources;
        let tools_decide =
            |is_in_doubt| self.preprocessor.is_some_and(|it| it.decides_imports(name, is_in_doubt));
        if framework::path_of(name).is_some() || tools_decide(false) {
            return None;
        }
        let path = path_of(&**tree, name);
        if !names::is_code(name) {
            return Some((digest_of(&**tree, &path), self.linker.link(name, &Imports::default())));
        }
        let key =
            |content| Digest::of_json(&("scan", tool, name, content, &config.transform.syntax));
        let stored = tree.known_digest(&path).and_then(|it| Some((it, store.get(key(it))?)));
        let (content, imports) = stored.or_else(|| {
            let text = String::from_utf8(tree.read(&path).ok()?).ok()?;
            let (content, source) = (Digest::of(&text), text.trim_start_matches('\u{feff}'));
            let imports = store.get(key(content)).or_else(|| {
                let imports = argus_transform::scan(name, source, &config.transform.syntax).ok()?;
                store.put(key(content), &imports);
                Some(imports)
            });
            Some((content, imports?))
        })?;
        let linkage = self.linker.link(name, &imports);
        // A plugin of the project's may turn such an import into one that resolves.
        let is_in_doubt = if config.resolve.is_bundle {
            !linkage.refusals.is_empty() && tools_decide(true)
        } else {
            names::is_first_party(name)
                && linkage.links.iter().any(|it| it.target.is_err() && !it.is_built_in)
        };
        (!is_in_doubt).then_some((Some(content), linkage))
    }
}
