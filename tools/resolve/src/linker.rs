//! Places a module among the others: gives it its role and its links.

use argus_core::{
    digest::Digest,
    program::{Harness, Role},
};
use argus_transform::{Imports, RequestKind, TransformError};
use nodejs_built_in_modules::is_nodejs_builtin_module;
use serde::{Deserialize, Serialize};

use crate::{
    aliases::Aliases,
    error::ResolveError,
    framework,
    links::Link,
    resolver::{Findings, Resolver},
    roles::Roles,
    sources::Sources,
    tree::{name_of, path_of},
};

pub struct Linker<'a> {
    pub resolver: Resolver<'a>,
    pub harness: Harness,
    aliases: Aliases<'a>,
    roles: Roles,
}

/// The modules that a device runs first, in this order.
#[derive(Clone, Default)]
pub struct Start {
    pub polyfills: Vec<String>,
    /// Only those that the bundle holds run.
    pub run_before: Vec<String>,
    pub entries: Vec<String>,
    /// Expo Router loads it before any screen.
    pub root_layout: Option<String>,
}

/// All that is known of a module, apart from its code.
#[derive(Clone, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Linkage {
    pub role: Role,
    pub links: Vec<Link>,
    pub uses_node_globals: bool,
    /// Whether its package has code for iOS or Android.
    pub has_native_code: bool,
    /// For a module of the bundle, whether tests run it alike whether or not an entry reaches it.
    pub is_plainly_app: bool,
    /// For a module of the bundle, why Metro or the compiler would refuse it. Each has the
    /// specifier, if that names a file or a package which is missing.
    pub refusals: Vec<(TransformError, Option<String>)>,
    /// The known starts of the specifiers that it computes.
    pub computed_prefixes: Vec<String>,
    pub imports_file_system: bool,
}

impl<'a> Linker<'a> {
    pub fn new(sources: &Sources<'a>, findings: Findings) -> Result<Self, ResolveError> {
        let config = sources.config;
        let resolver = Resolver::new(sources, findings)?;
        let resolve = |option, specifiers: &[String]| {
            let names = specifiers.iter().map(|specifier| resolver.entry(specifier));
            let names: Result<Vec<_>, _> = names.collect();
            names.map_err(|reason| ResolveError::MissingEntry { option, reason })
        };
        let harness = Harness {
            setup_files: resolve("setupFiles", &config.setup_files)?,
            setup_files_after_env: resolve("setupFilesAfterEnv", &config.setup_files_after_env)?,
            snapshot_serializers: resolve("snapshotSerializers", &config.snapshot_serializers)?,
        };
        let roles = Roles::new(config, harness.names().cloned().collect())?;
        Ok(Self { resolver, harness, aliases: Aliases::new(config)?, roles })
    }

    pub fn link(&self, name: &str, imports: &Imports) -> Linkage {
        let imports_file_system = imports.requests.iter().any(|request| {
            request.kind == RequestKind::Load
                && matches!(request.specifier.trim_start_matches("node:"), "fs" | "fs/promises")
        });
        let links = self.aliases.links_of(&self.resolver, name, imports);
        let (role, refusals) =
            if self.resolver.config.resolve.is_bundle && framework::path_of(name).is_none() {
                (Role::App, self.refusals(imports, &links))
            } else {
                (self.roles.of(&*self.resolver.tree, name, imports), Vec::new())
            };
        let is_plainly_app = self.resolver.config.resolve.is_bundle
            && self.roles.of(&*self.resolver.tree, name, imports) == Role::App
            && !links
                .iter()
                .map(|link| &link.specifier)
                .any(|it| is_nodejs_builtin_module(it) || self.resolver.is_for_development(it));
        Linkage {
            is_plainly_app,
            role,
            links,
            refusals,
            uses_node_globals: imports.uses_node_globals,
            has_native_code: self.has_native_code(name),
            computed_prefixes: imports.computed_prefixes().map(String::from).collect(),
            imports_file_system,
        }
    }

    fn refusals(&self, imports: &Imports, links: &[Link]) -> Vec<(TransformError, Option<String>)> {
        let is_peer =
            |specifier| self.resolver.metro.as_ref().is_some_and(|it| it.is_peer(specifier));
        let unresolved = links.iter().filter_map(|link| {
            let problem = link.target.as_ref().err().filter(|_| !is_peer(&link.specifier))?;
            let mut requests = imports.requests.iter();
            let request = requests.find(|it| it.specifier == link.specifier && !it.is_optional)?;
            let message = format!("Metro cannot bundle this import. {problem}");
            let missing = Some(link.specifier.clone()).filter(|it| !is_nodejs_builtin_module(it));
            Some((TransformError { message, position: Some((request.line, 1)) }, missing))
        });
        imports.refusals.iter().map(|it| (it.clone(), None)).chain(unresolved).collect()
    }

    fn has_native_code(&self, name: &str) -> bool {
        let path = path_of(&*self.resolver.tree, name);
        self.resolver.metro.as_ref().is_some_and(|metro| metro.has_native_code(&path))
    }

    /// Where a bundle starts. It has no entry if the folder holds no app and no library.
    pub fn start(&self) -> Result<Start, ResolveError> {
        let Some(metro) = &self.resolver.metro else { return Ok(Start::default()) };
        let name = |path: String| name_of(&*self.resolver.tree, &path);
        let configured = |specifier: &String| metro.configured(specifier).map(name);
        let entry = |specifier: &String| {
            let reason = format!("Metro finds no file for '{specifier}'");
            configured(specifier).ok_or(ResolveError::MissingEntry { option: "entry", reason })
        };
        let entries = match &metro.app.entries {
            Some(named) => named.iter().map(entry).collect::<Result<_, _>>()?,
            None => metro.customary_entry().map(name).into_iter().collect(),
        };
        let config = &metro.app.metro;
        let routes = config.shipped.defines.get("EXPO_ROUTER_APP_ROOT");
        Ok(Start {
            polyfills: config.polyfills.iter().filter_map(configured).collect(),
            run_before: config.run_before.iter().filter_map(configured).collect(),
            entries,
            root_layout: routes.and_then(|folder| configured(&format!("{folder}/_layout"))),
        })
    }
}

impl Linkage {
    /// The modules that can run because of this one's links.
    pub fn reached(&self) -> impl Iterator<Item = &String> {
        self.links.iter().flat_map(Link::reached)
    }

    /// Whether the module may ask for what it does not spell out.
    pub fn may_ask(&self) -> bool {
        self.imports_file_system || !self.computed_prefixes.is_empty()
    }

    /// The modules whose standing may make a difference to how this one, called `name`, runs.
    pub fn depends_on_standing_of<'l>(
        &'l self,
        name: &'l String,
    ) -> impl Iterator<Item = &'l String> {
        let with_two_meanings = self.links.iter().filter(|link| link.for_tooling.is_some());
        let is_own_needed = self.role != Role::Tooling
            && (self.uses_node_globals || self.may_ask() || with_two_meanings.clone().count() > 0);
        let targets =
            with_two_meanings.filter(|link| !link.is_built_in).flat_map(|link| &link.target);
        targets.chain(is_own_needed.then_some(name))
    }

    /// Of a module with this name and this linkage, whose code has the digest `code`.
    pub fn digest(&self, name: &str, code: Option<Digest>) -> Digest {
        Digest::of_json(&(name, code, self.role, self.has_native_code, &self.links))
    }
}
