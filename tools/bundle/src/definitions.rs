//! The one definition of each module. It is compiled when it is first needed, and once in a run.

use std::{
    collections::BTreeSet,
    sync::{
        Arc, Mutex, OnceLock, RwLock,
        atomic::{AtomicBool, Ordering},
    },
};

use argus_core::{
    digest::Digest,
    names,
    outline::Outline,
    ports::{Cancel, ServeError},
    program::Role,
};
use argus_resolve::{Link, Linkage, Linker, crawl};
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::{
    error::BundleError,
    load::{Code, Loader},
};

/// It holds while the file has this content, and the tree resolves as before.
#[derive(Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    /// Of the file. `None` when the code does not follow from the file alone.
    pub(crate) content: Option<Digest>,
    /// Names the code in the store.
    pub(crate) key: Digest,
    pub(crate) code_bytes: usize,
    pub(crate) is_instrumented: bool,
    /// Whether a release has compiled it as Metro does.
    is_shipped: bool,
    /// The plugin or the transformer for which Node compiled it.
    pub cause_for_node: Option<String>,
    pub linkage: Linkage,
    /// Changes with the module's name, its code, its role and where its links lead.
    pub(crate) digest: Digest,
    /// The same, without its code.
    head: Digest,
    pub(crate) outline: Outline,
    #[serde(skip)]
    code: OnceLock<Arc<Code>>,
}

impl Definition {
    /// Of all that a run on this route through its functions can observe. With no route, it is all.
    pub(crate) fn digest_along(&self, route: &str) -> Digest {
        if route.is_empty() {
            return self.digest;
        }
        Digest::builder().part(self.head).part(self.outline.digest_along(route)).finish()
    }
}

/// Which links to follow from a module.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Follow {
    None,
    /// Those to modules that are sure to load with it.
    Sure,
    /// All that it spells out.
    All,
}

type Slot = Arc<OnceLock<Arc<Definition>>>;

pub struct Definitions<'a> {
    pub(crate) loader: Loader<'a>,
    release_loader: Option<Loader<'a>>,
    /// The modules that an entry reaches, which ship whatever their names say.
    bundled: BTreeSet<String>,
    pub linker: Linker<'a>,
    /// Those of this run. A thread that needs one that is being compiled waits for it.
    current: RwLock<FxHashMap<String, Slot>>,
    /// Those of earlier runs that this one has not needed yet.
    remembered: Mutex<FxHashMap<String, Arc<Definition>>>,
    /// The modules that something may mock, and that therefore may never load.
    named: RwLock<FxHashSet<String>>,
    pub(crate) has_compiled: AtomicBool,
    /// All compiling happens here, so that no more processes are busy than the run has workers.
    pool: OnceLock<ThreadPool>,
}

impl<'a> Definitions<'a> {
    pub(crate) fn new(
        loader: Loader<'a>,
        linker: Linker<'a>,
        remembered: Vec<Arc<Definition>>,
    ) -> Result<Self, BundleError> {
        let remembered = remembered.into_iter().map(|it| (it.name.clone(), it)).collect();
        let (current, named, has_compiled, pool) = Default::default();
        Ok(Self {
            release_loader: loader.for_release(&linker.harness)?,
            bundled: BTreeSet::new(),
            loader,
            linker,
            current,
            remembered: Mutex::new(remembered),
            named,
            has_compiled,
            pool,
        })
    }

    pub fn note_bundled(&mut self, modules: &BTreeSet<String>) {
        if self.release_loader.is_some() {
            self.bundled.clone_from(modules);
            let mut current = std::mem::take(self.current.get_mut().unwrap());
            current.retain(|_, slot| slot.get().is_some_and(|it| self.is_built_right(it)));
            self.current = current.into();
        }
    }

    fn release_loader_for(&self, name: &str, role: Role) -> Option<&Loader<'a>> {
        let is_app =
            || role == Role::App || role == Role::ByImporter && self.bundled.contains(name);
        self.release_loader.as_ref().filter(|_| names::is_first_party(name) && is_app())
    }

    fn is_built_right(&self, it: &Definition) -> bool {
        it.is_shipped == self.release_loader_for(&it.name, it.linkage.role).is_some()
    }

    /// Takes these as they are, whatever the tree now holds.
    pub fn trust(&self, definitions: impl Iterator<Item = Arc<Definition>>) {
        let slots = definitions.map(|it| (it.name.clone(), Arc::new(OnceLock::from(it))));
        self.current.write().unwrap().extend(slots);
    }

    /// Those that this run has needed.
    pub fn current(&self) -> Vec<Arc<Definition>> {
        self.current.read().unwrap().values().filter_map(|slot| slot.get().cloned()).collect()
    }

    pub(crate) fn worth_remembering(&self) -> Vec<Arc<Definition>> {
        let mut all = self.current();
        all.extend(self.remembered.lock().unwrap().values().cloned());
        all
    }

    pub(crate) fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        let build = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.loader.compiling.workers);
            builder.stack_size(argus_transform::STACK_BYTES).build().expect("threads can start")
        };
        self.pool.get_or_init(build).install(work)
    }

    /// The definition, unless it would have to be compiled.
    pub fn at_hand(&self, name: &str) -> Option<Arc<Definition>> {
        if let Some(slot) = self.current.read().unwrap().get(name) {
            return slot.get().cloned();
        }
        let remembered = self.remembered.lock().unwrap().get(name).cloned();
        let remembered = remembered.filter(|it| self.is_built_right(it))?;
        self.loader
            .is_unchanged(name, remembered.content?)
            .then(|| self.settle(name, || remembered))
    }

    /// It runs no parallel work itself, so a thread that waits for it cannot block that work.
    pub(crate) fn get(&self, name: &str) -> Arc<Definition> {
        self.at_hand(name).unwrap_or_else(|| self.settle(name, || Arc::new(self.compile(name))))
    }

    fn settle(&self, name: &str, make: impl FnOnce() -> Arc<Definition>) -> Arc<Definition> {
        let slot = self.current.write().unwrap().entry(name.into()).or_default().clone();
        let settled = slot.get_or_init(|| {
            let definition = make();
            self.remembered.lock().unwrap().remove(name);
            definition.linkage.links.iter().for_each(|link| self.note(link));
            definition
        });
        settled.clone()
    }

    /// Learns which modules a link may mock.
    pub(crate) fn note(&self, link: &Link) {
        if link.is_named {
            self.named.write().unwrap().extend(link.target.iter().cloned());
        }
    }

    fn compile(&self, name: &str) -> Definition {
        // Argus's own modules are quick to compile, and nothing that a user can act on.
        let activity = Some(self.loader.compiling.activity).filter(|_| !names::is_internal(name));
        activity.inspect(|it| it.begin(name));
        let mut loaded = self.loader.load(name);
        self.has_compiled.store(true, Ordering::Relaxed);
        let mut linkage = self.linker.link(name, &loaded.code.module.imports);
        let release_loader = self.release_loader_for(name, linkage.role);
        if let Some(loader) = release_loader {
            // The role, and what a computed request may load, follow from the code as written.
            let mut imports = loaded.code.module.imports.clone();
            imports.requests.iter_mut().for_each(|request| request.deferred = true);
            loaded = loader.load(name);
            imports.requests.extend_from_slice(&loaded.code.module.imports.requests);
            linkage = Linkage { role: linkage.role, ..self.linker.link(name, &imports) };
        }
        let module = &loaded.code.module;
        activity.inspect(|it| it.end(name));
        Definition {
            name: name.into(),
            content: loaded.content,
            key: loaded.key,
            code_bytes: module.code.len(),
            is_instrumented: module.coverage.is_some(),
            is_shipped: release_loader.is_some(),
            cause_for_node: loaded.cause_for_node,
            digest: linkage.digest(name, Some(loaded.key)),
            head: Digest::of_json(&(linkage.digest(name, None), linkage.uses_node_globals)),
            outline: module.outline.clone(),
            linkage,
            code: loaded.code.into(),
        }
    }

    pub(crate) fn code<'d>(&self, definition: &'d Definition) -> &'d Code {
        let loader = self.release_loader.as_ref().filter(|_| definition.is_shipped);
        let reload = || loader.unwrap_or(&self.loader).reload(&definition.name, definition.key);
        definition.code.get_or_init(reload)
    }

    /// `starts` and what they lead to, without the modules in `seen`, to which it adds them.
    pub fn closure(
        &self,
        mut pending: Vec<String>,
        follow: Follow,
        seen: &mut FxHashSet<String>,
        cancel: &Cancel,
    ) -> Result<Vec<Arc<Definition>>, ServeError> {
        let mut found = Vec::new();
        while let Some(name) = pending.pop() {
            if seen.contains(&name) {
                continue;
            }
            let definition = if let Some(definition) = self.at_hand(&name) {
                definition
            } else {
                let visit = |name: String| {
                    let is_wanted = !seen.contains(&name) && !cancel.is_cancelled();
                    if is_wanted { self.next(&self.get(&name), follow) } else { Vec::new() }
                };
                let starts = pending.iter().chain([&name]).cloned().collect();
                self.in_pool(|| crawl(starts, visit));
                if cancel.is_cancelled() {
                    return Err(ServeError::Cancelled);
                }
                self.get(&name)
            };
            seen.insert(name);
            pending.extend(self.next(&definition, follow));
            found.push(definition);
        }
        Ok(found)
    }

    fn next(&self, Definition { linkage, .. }: &Definition, follow: Follow) -> Vec<String> {
        match follow {
            Follow::None => Vec::new(),
            Follow::Sure => {
                let named = self.named.read().unwrap();
                let sure = linkage.links.iter().filter_map(Link::sure_to_load);
                sure.filter(|name| !named.contains(*name)).cloned().collect()
            }
            Follow::All => linkage.reached().cloned().collect(),
        }
    }
}
