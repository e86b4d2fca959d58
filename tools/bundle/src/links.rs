//! A module's links: what each specifier that it names resolves to.

use std::collections::BTreeMap;

use argus_core::{config::Dialect, names};
use argus_transform::{Module, RequestKind};
use nodejs_built_in_modules::is_nodejs_builtin_module;
use serde::{Deserialize, Serialize};

use crate::resolve::Resolver;

/// The registry answers these itself, with a `jest` that belongs to the importer.
const ANSWERED_BY_REGISTRY: [&str; 3] = ["@jest/globals", "jest-snapshot", "vitest"];

/// With Chai it is large, so a project that does not use Vitest gets it only by asking.
const VITEST_API: &str = "argus:src/vitest/index.ts";

/// The name of one of Node's modules means one thing to tooling and may mean another to the app,
/// so it gets two links, whose specifiers start with these.
const FOR_TOOLING: &str = "tooling\0";
const FOR_APP: &str = "app\0";
/// The specifier of a link that follows another, and holds the file that tooling gets in its place.
const JESTS_FILE: &str = "jest\0";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub(crate) specifier: String,
    /// A module's name, or the message to throw.
    pub(crate) target: Result<String, String>,
    pub(crate) mock: Option<String>,
    pub(crate) need: Need,
}

/// How much of its target a link needs, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Need {
    /// Only its identity, as when a factory replaces it.
    Name,
    Code,
    /// Its code, and the manual mock that a call to `jest.mock` would pick.
    Mock,
}

impl Link {
    /// The specifier as the module's source has it.
    pub(crate) fn written(&self) -> &str {
        self.specifier.trim_start_matches(FOR_TOOLING).trim_start_matches(FOR_APP)
    }

    /// The modules that can run because of this link.
    pub(crate) fn reached(&self) -> impl Iterator<Item = &String> {
        self.target.iter().chain(&self.mock).filter(|_| self.need > Need::Name)
    }

    /// The module that the app's code would import through this link, mocks aside.
    pub(crate) fn imported_by_app(&self) -> Option<&String> {
        let is_for_tooling =
            self.specifier.starts_with(FOR_TOOLING) || self.specifier == JESTS_FILE;
        let is_import = self.need > Need::Name && !is_for_tooling;
        self.target.as_ref().ok().filter(|_| is_import)
    }
}

/// The links for the specifiers that a module spells out, sorted by specifier.
pub(crate) fn links_of(resolver: &Resolver<'_>, importer: &str, module: &Module) -> Vec<Link> {
    // A computed `jest.mock` may name a module that this one also imports.
    let may_mock_any = module.computed_prefixes().next().is_some();
    let mut needs = BTreeMap::<&str, Need>::new();
    for request in &module.requests {
        let need = match request.kind {
            RequestKind::Prefix => continue,
            RequestKind::Name => Need::Name,
            RequestKind::Load if !may_mock_any => Need::Code,
            RequestKind::Load | RequestKind::Mock => Need::Mock,
        };
        let known = needs.entry(&request.specifier).or_insert(need);
        *known = need.max(*known);
    }
    resolver.prepare(importer, needs.keys().copied());
    let links =
        needs.into_iter().map(|(specifier, need)| links(resolver, importer, specifier, need));
    let uses_vitest = resolver.config.runtime.dialect == Dialect::Vitest;
    links.flatten().filter(|link| uses_vitest || link.target.as_deref() != Ok(VITEST_API)).collect()
}

/// Whether the module may ask the host for what it does not spell out.
pub(crate) fn may_ask(module: &Module) -> bool {
    module.requests.iter().any(|request| {
        let reads_files = request.kind == RequestKind::Load && is_file_system(&request.specifier);
        reads_files || request.kind == RequestKind::Prefix
    })
}

fn is_file_system(specifier: &str) -> bool {
    matches!(specifier.trim_start_matches("node:"), "fs" | "fs/promises")
}

/// The links for one specifier.
pub(crate) fn links(
    resolver: &Resolver<'_>,
    importer: &str,
    specifier: &str,
    need: Need,
) -> Vec<Link> {
    if names::is_internal(importer) {
        let target = resolver.resolve(importer, specifier);
        return vec![Link { specifier: specifier.into(), target, mock: None, need }];
    }
    if ANSWERED_BY_REGISTRY.contains(&specifier) {
        return Vec::new();
    }
    let link = |role: &str, target: Result<String, String>| {
        // A manual mock may stand for a module that is not installed, and is then always needed.
        let mock = if need > Need::Name || target.is_err() {
            resolver.mock(specifier, target.as_deref().ok(), need == Need::Mock)
        } else {
            None
        };
        let need = if target.is_err() { need.max(Need::Code) } else { need };
        Link { specifier: [role, specifier].concat(), target, mock, need }
    };
    let target = resolver.resolve(importer, specifier);
    if is_nodejs_builtin_module(specifier) {
        let for_tooling = resolver.resolve_for_tooling(importer, specifier);
        return vec![link(FOR_APP, target), link(FOR_TOOLING, for_tooling)];
    }
    let jests_file = target.as_ref().ok().and_then(|target| {
        let file = resolver.file_for_tools(importer, specifier, target)?;
        Some(Link { specifier: JESTS_FILE.into(), target: Ok(file), mock: None, need })
    });
    [link("", target)].into_iter().chain(jests_file).collect()
}
