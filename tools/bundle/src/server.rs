//! One project, ready to answer questions about the test files that it has scanned.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering},
};

use argus_core::{
    app::{App, Device, Install, Origin},
    coverage::CoverageMap,
    names,
    ports::{Cancel, ServeError},
    program::Project,
    question::Question,
};
use argus_resolve::{Findings, Linker, Scan, ScannedModules, Scanner, Sources, Start, framework};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{
    definitions::{Definition, Definitions, Follow},
    error::BundleError,
    load::{Compiling, Loader},
};

pub struct Server<'a> {
    pub definitions: Definitions<'a>,
    pub scan: Scan,
    pub project: Project,
    pub app: App,
    /// For the server of a bundle, which scans from here and has no tests.
    pub start: Start,
    scanned: ScannedModules,
}

/// What an earlier run learnt of a tree that still resolves as it did.
#[derive(Default, Serialize, Deserialize)]
pub struct Remembered {
    findings: Findings,
    scanned: ScannedModules,
    definitions: Vec<Arc<Definition>>,
}

impl Remembered {
    /// Forgets the modules whose names fail the test.
    pub fn retain(&mut self, test: impl Fn(&str) -> bool) {
        self.scanned.retain(|name, _| test(name));
        self.definitions.retain(|it| test(&it.name));
    }
}

impl<'a> Server<'a> {
    pub fn new(
        sources: Sources<'a>,
        compiling: Compiling<'a>,
        tests: &[String],
        remembered: Remembered,
    ) -> Result<Self, BundleError> {
        let config = sources.config;
        let linker = Linker::new(&sources, remembered.findings)?;
        let project = Project {
            root: sources.tree.root().into(),
            root_dir: config.root_dir.clone(),
            display_name: config.display_name.clone(),
            config: config.runtime.clone(),
            harness: linker.harness.clone(),
        };
        let loader = Loader::new(sources, compiling, &project.harness)?;
        let definitions = Definitions::new(loader, linker, remembered.definitions)?;
        let compile = |name: &str| {
            let definition = definitions.get(name);
            (definition.content, definition.linkage.clone())
        };
        let Definitions { loader, linker, .. } = &definitions;
        let scanner = Scanner::new(
            &loader.sources,
            linker,
            &compile,
            compiling.preprocessor,
            remembered.scanned,
        );
        let start = if config.resolve.is_bundle { linker.start()? } else { Start::default() };
        let starts = [tests, &start.entries].concat();
        let scan = if starts.is_empty() {
            Scan::default()
        } else {
            Scan::of(&scanner, &[starts, start.polyfills.clone()].concat())
        };
        compiling.activity.expect(scan.count());
        let (to_remember, has_scanned) = scanner.finish();
        definitions.has_compiled.fetch_or(has_scanned, Ordering::Relaxed);
        Ok(Self { definitions, scan, project, app: App::default(), start, scanned: to_remember })
    }

    /// With what the tests' config says: the imports that it maps, and its `polyfills`.
    pub(crate) fn device(&self) -> Device {
        let (mut device, resolver) = (self.app.device.clone(), &self.definitions.linker.resolver);
        for (module, refusals) in &mut device.refusals {
            refusals.retain(|it| {
                !it.specifier.as_ref().is_some_and(|it| resolver.is_mapped(module, it))
            });
        }
        for path in &self.sources().config.roles.polyfills {
            let is_found = |it: &Install| {
                it.path == *path
                    && it.after_import.is_none()
                    && !matches!(it.origin, Origin::Node(_))
            };
            if !device.installs.iter().any(is_found) {
                device.installs.push(Install::declared(path));
            }
        }
        device
    }

    pub fn sources(&self) -> &Sources<'a> {
        &self.definitions.loader.sources
    }

    /// The same project with its files as they are now, if they can have changed.
    pub(crate) fn afresh(&self) -> Option<Result<Self, BundleError>> {
        let sources = Sources { tree: self.sources().tree.afresh()?, ..self.sources().clone() };
        let findings = self.definitions.linker.resolver.findings();
        let remembered = Remembered { findings, ..Remembered::default() };
        Some(Self::new(sources, self.definitions.loader.compiling, &[], remembered))
    }

    pub fn remember(&self) -> Remembered {
        self.definitions.linker.resolver.save();
        Remembered {
            findings: self.definitions.linker.resolver.findings(),
            scanned: self.scanned.clone(),
            definitions: self.definitions.worth_remembering(),
        }
    }

    /// The modules that a test may load for a polyfill: first those that it loads with their imports,
    /// then any entry file that makes one. That runs alone, since it leads to the whole app.
    pub fn polyfill_modules(&self) -> (Vec<String>, Vec<String>) {
        let (mut whole, mut alone) = (Vec::new(), Vec::new());
        for Install { installer, origin, .. } in &self.app.device.installs {
            match origin {
                Origin::Export(module, _) => whole.push(module.clone()),
                Origin::Installer(_)
                    if self.app.entries.contains(installer) && names::is_first_party(installer) =>
                {
                    let entry = self.definitions.get(installer);
                    whole.extend(
                        entry.linkage.reached().filter(|it| !names::is_first_party(it)).cloned(),
                    );
                    alone.push(installer.clone());
                }
                Origin::Installer(others) => {
                    whole.extend(others.iter().chain([installer]).cloned());
                }
                Origin::Primitive(_) | Origin::Node(_) => {}
            }
        }
        (whole, alone)
    }

    /// What any run may load, with what `starts` lead to, apart from the modules in `seen`.
    pub(crate) fn reachable(
        &self,
        starts: &[String],
        seen: &mut FxHashSet<String>,
        cancel: &Cancel,
    ) -> Result<Vec<Arc<Definition>>, ServeError> {
        let (polyfills, entries) = self.polyfill_modules();
        let shared = self.project.harness.names().cloned().chain([framework::MAIN.into()]);
        let starts = shared.chain(starts.iter().cloned()).chain(polyfills).collect();
        let mut found = self.definitions.closure(starts, Follow::All, seen, cancel)?;
        found.extend(self.definitions.closure(entries, Follow::None, seen, cancel)?);
        Ok(found)
    }

    /// All that a run could load without computing a name, if it starts from these modules too.
    /// It is sorted by name.
    pub fn compile_reachable(&self, starts: &[String]) -> Vec<Arc<Definition>> {
        let found = self.reachable(starts, &mut FxHashSet::default(), &Cancel::default());
        let mut found = found.expect("nothing cancels it");
        found.sort_by(|left, right| left.name.cmp(&right.name));
        found
    }

    /// Has the modules that these questions name compiled, in parallel.
    pub(crate) fn prepare<'q>(&self, questions: impl Iterator<Item = &'q Question>) {
        let modules = questions.filter(|it| it.kind == argus_core::question::QuestionKind::Module);
        let lacking: Vec<_> =
            modules.filter(|it| self.definitions.at_hand(&it.subject).is_none()).collect();
        if !lacking.is_empty() {
            let compile = |question: &&Question| drop(self.definitions.get(&question.subject));
            self.definitions.in_pool(|| lacking.par_iter().for_each(compile));
        }
    }

    /// For each scanned module that would be compiled in Node, the plugin or the transformer that sends it.
    pub fn causes_for_node(&self) -> Vec<String> {
        let names: Vec<_> = self.scan.modules().map(|(name, _)| name).collect();
        names.par_iter().filter_map(|name| self.definitions.loader.cause_for_node(name)).collect()
    }

    /// Has Node compile those of the project's own modules that need it, which shows what its tools read.
    pub fn compile_own_in_node(&self) {
        let own = self.scan.modules().map(|(name, _)| name).filter(|it| names::is_first_party(it));
        let compile = |name: &String| {
            if self.definitions.loader.cause_for_node(name).is_some() {
                self.definitions.get(name);
            }
        };
        let own: Vec<_> = own.cloned().collect();
        self.definitions.in_pool(|| own.par_iter().for_each(compile));
    }

    /// The maps of these files. One that is not covered has none, nor has one that does not compile.
    /// That makes a report look better than it is, so it gets a warning.
    pub fn coverage_maps_of(
        &self,
        names: &[String],
        warn: &mut dyn FnMut(&str),
    ) -> BTreeMap<String, CoverageMap> {
        let map_of = |name: &String| self.coverage_map(&self.definitions.get(name));
        let maps: BTreeMap<_, _> =
            self.definitions.in_pool(|| names.par_iter().filter_map(map_of).collect());
        for name in names.iter().filter(|name| !maps.contains_key(*name)) {
            let definition = self.definitions.get(name);
            let code = self.definitions.code(&definition);
            let Some(fault) = code.module.imports.refusals.first() else { continue };
            let cause = fault.message.lines().next().unwrap_or_default();
            let line =
                fault.position.map(|(line, _)| format!(" at line {line}")).unwrap_or_default();
            warn(&format!(
                "warning: coverage leaves out {name}, which does not compile{line}: {cause}"
            ));
        }
        maps
    }

    /// The maps of all the modules that this run has needed.
    pub fn coverage_maps(&self) -> BTreeMap<String, CoverageMap> {
        self.definitions.current().iter().filter_map(|it| self.coverage_map(it)).collect()
    }

    pub(crate) fn coverage_map(&self, definition: &Definition) -> Option<(String, CoverageMap)> {
        let code = definition.is_instrumented.then(|| self.definitions.code(definition))?;
        Some((definition.name.clone(), code.module.coverage.clone()?))
    }
}
