//! A module's links: what each specifier that it names resolves to.

use std::collections::BTreeMap;

use argus_core::{
    config::Dialect,
    names,
    pattern::Pattern,
    program::{LinkTarget, ModuleLink},
};
use argus_transform::{Context, Imports, RequestKind};
use nodejs_built_in_modules::is_nodejs_builtin_module;
use serde::{Deserialize, Serialize};

use crate::resolver::Resolver;

/// The registry answers these itself, with a `jest` that belongs to the importer.
const ANSWERED_BY_REGISTRY: [&str; 3] = ["@jest/globals", "jest-snapshot", "vitest"];

/// With Chai it is large, so a sealed program holds it only for a project that uses Vitest.
const VITEST_API: &str = "argus:src/vitest/index.ts";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Link {
    pub specifier: String,
    /// What an alias of Babel's makes of it.
    pub aliased: Option<String>,
    /// A module's name, or the message to throw.
    pub target: Result<String, String>,
    /// What Jest finds, where the app gets something else.
    pub for_tooling: Option<Result<String, String>>,
    pub mock: Option<String>,
    /// Whether the specifier is the name of one of Node's modules.
    pub is_built_in: bool,
    /// Whether it is, and Metro finds nothing in its place.
    pub is_only_in_node: bool,
    /// Whether it is imported at the top level, and for its effect alone.
    pub is_for_effect: bool,
    /// Whether the app's bundle loads it only when the importer first uses it.
    pub is_inlined: bool,
    /// Whether a file of the project names one of its `devDependencies`.
    pub is_for_development: bool,
    /// Whether the tests' config has chosen another file of the package than Metro does.
    pub is_substitute: bool,
    pub need: Need,
    /// Whether the module hands the specifier to `jest.mock` or its like.
    pub is_named: bool,
}

/// How much of its target a link needs, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Need {
    /// Only its identity, as when a factory replaces it.
    #[default]
    Name,
    /// Its code may run.
    Maybe,
    /// Its code runs whenever the importer's does, unless it is mocked.
    Surely,
}

impl Link {
    /// As the VM reads it.
    pub fn for_vm(&self) -> ModuleLink<'_> {
        fn target(found: &Result<String, String>) -> LinkTarget<'_> {
            found
                .as_deref()
                .map_or_else(|problem| LinkTarget::Missing { problem }, LinkTarget::Module)
        }
        ModuleLink {
            specifier: &self.specifier,
            aliased: self.aliased.as_deref(),
            target: target(&self.target),
            for_tooling: self.for_tooling.as_ref().map(target),
            mock: self.mock.as_deref(),
            is_built_in: self.is_built_in,
            is_only_in_node: self.is_only_in_node,
            is_inlined: self.is_inlined,
            may_be_tool: self.is_for_development || self.is_substitute,
        }
    }

    /// Every module that the link names.
    pub fn modules(&self) -> impl Iterator<Item = &String> {
        self.target.iter().chain(self.for_tooling.iter().flatten()).chain(&self.mock)
    }

    /// The modules that can run because of this link.
    pub fn reached(&self) -> impl Iterator<Item = &String> {
        self.modules().filter(|_| self.need > Need::Name)
    }

    /// The module that the app's code would import through this link, mocks aside.
    pub fn imported_by_app(&self) -> Option<&String> {
        self.target.as_ref().ok().filter(|_| self.need > Need::Name && !self.is_substitute)
    }

    /// The module that loads with the importer, whatever its role, unless something mocks it.
    pub fn sure_to_load(&self) -> Option<&String> {
        let is_plain = self.for_tooling.is_none() && self.mock.is_none();
        self.target.as_ref().ok().filter(|_| is_plain && self.need == Need::Surely)
    }
}

/// What a module does with one specifier.
#[derive(Clone, Copy, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
struct Uses {
    need: Need,
    is_named: bool,
    may_be_mocked: bool,
    is_import: bool,
    is_for_effect: bool,
    is_movable: bool,
}

/// The links for the specifiers that a module spells out, sorted by specifier.
pub(crate) fn links_of(resolver: &Resolver<'_>, importer: &str, imports: &Imports) -> Vec<Link> {
    // A computed `jest.mock` may name a module that this one also imports.
    let may_mock_any = imports.computed_prefixes().next().is_some();
    let mut by_specifier = BTreeMap::<&str, Uses>::new();
    for request in &imports.requests {
        let need = match request.kind {
            RequestKind::Prefix => continue,
            RequestKind::Name => Need::Name,
            RequestKind::Load if !request.deferred => Need::Surely,
            RequestKind::Load | RequestKind::Mock => Need::Maybe,
        };
        let uses = by_specifier
            .entry(&request.specifier)
            .or_insert(Uses { is_movable: true, ..Uses::default() });
        uses.is_movable &= request.is_movable;
        uses.need = uses.need.max(need);
        uses.is_named |= request.kind != RequestKind::Load;
        uses.may_be_mocked = uses.is_named || may_mock_any;
        uses.is_import |= request.is_import;
        uses.is_for_effect |= request.is_for_effect;
    }
    let in_contexts = imports.contexts.iter().flat_map(|it| files_of(resolver, importer, it));
    let in_contexts: Vec<_> = in_contexts.collect();
    for specifier in &in_contexts {
        by_specifier.entry(specifier).or_insert(Uses { need: Need::Maybe, ..Uses::default() });
    }
    resolver.prepare(
        importer,
        by_specifier.iter().map(|(&it, uses)| (it.into(), uses.is_import)).collect(),
    );
    let links =
        by_specifier.into_iter().filter_map(|(it, uses)| link(resolver, importer, it, uses));
    let uses_vitest = resolver.config.runtime.dialect == Dialect::Vitest;
    links.filter(|link| uses_vitest || link.target.as_deref() != Ok(VITEST_API)).collect()
}

/// The specifiers of the files that a `require.context` puts in the bundle.
fn files_of(resolver: &Resolver<'_>, importer: &str, context: &Context) -> Vec<String> {
    let filter = Pattern::with_flags(&context.filter, &context.flags).ok();
    let paths = resolver.context(importer, &context.folder).unwrap_or_default().into_iter();
    let is_taken = |path: &String| {
        (context.is_recursive || !path.contains('/'))
            && filter.as_ref().is_none_or(|filter| filter.is_match(&format!("./{path}")))
    };
    paths
        .filter(is_taken)
        .map(|path| format!("{}/{path}", context.folder.trim_end_matches('/')))
        .collect()
}

/// The link for a specifier that a running module has computed.
pub fn computed_link(resolver: &Resolver<'_>, importer: &str, specifier: &str) -> Option<Link> {
    let uses = Uses { need: Need::Maybe, is_named: true, may_be_mocked: true, ..Uses::default() };
    link(resolver, importer, specifier, uses)
}

fn link(resolver: &Resolver<'_>, importer: &str, specifier: &str, uses: Uses) -> Option<Link> {
    let is_internal = names::is_internal(importer);
    if !is_internal
        && !resolver.config.resolve.is_bundle
        && ANSWERED_BY_REGISTRY.contains(&specifier)
    {
        return None;
    }
    let mut link = Link {
        specifier: specifier.into(),
        aliased: None,
        target: resolver.resolve_as(importer, specifier, uses.is_import),
        for_tooling: None,
        mock: None,
        is_built_in: false,
        is_only_in_node: false,
        is_for_development: false,
        is_substitute: false,
        is_inlined: false,
        is_for_effect: uses.is_for_effect,
        need: uses.need,
        is_named: uses.is_named,
    };
    if is_internal || resolver.config.resolve.is_bundle {
        return Some(link);
    }
    link.mock = resolver.mock(specifier, link.target.as_deref().ok(), uses.may_be_mocked);
    link.is_inlined = uses.is_movable && resolver.inlines(specifier, uses.is_import);
    link.is_built_in = is_nodejs_builtin_module(specifier);
    link.is_for_development =
        names::is_first_party(importer) && resolver.is_for_development(specifier);
    let jests = link.target.as_deref().ok();
    let for_app = resolver.file_for_app(importer, specifier, uses.is_import, jests);
    link.is_substitute = for_app.is_none()
        && jests.is_some_and(|it| resolver.is_substitute(importer, specifier, it));
    link.is_only_in_node =
        link.is_built_in && for_app.is_none() && jests.is_none_or(names::is_internal);
    if let Some(for_app) = for_app.filter(|it| Some(it.as_str()) != jests) {
        link.for_tooling =
            Some(std::mem::replace(&mut link.target, Ok(for_app))).filter(Result::is_ok);
    }
    if link.is_built_in {
        link.for_tooling = Some(resolver.resolve_for_tooling(importer, specifier));
    } else if link.target.is_err() {
        // A manual mock may stand for a module that is not installed.
        link.need = link.need.max(Need::Maybe);
    }
    Some(link)
}
