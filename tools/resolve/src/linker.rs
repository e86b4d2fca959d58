//! Places a module among the others: gives it its role and its links.

use argus_core::{
    digest::Digest,
    program::{Harness, Role},
};
use argus_transform::{Imports, RequestKind};
use serde::{Deserialize, Serialize};

use crate::{
    error::ResolveError,
    links::{Link, links_of},
    resolver::{Findings, Resolver},
    roles::Roles,
    sources::Sources,
};

pub struct Linker<'a> {
    pub resolver: Resolver<'a>,
    pub harness: Harness,
    roles: Roles,
}

/// All that is known of a module, apart from its code.
#[derive(Clone, Serialize, Deserialize)]
pub struct Linkage {
    pub role: Role,
    pub links: Vec<Link>,
    pub uses_node_globals: bool,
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
        Ok(Self { resolver, harness, roles })
    }

    pub fn link(&self, name: &str, imports: &Imports) -> Linkage {
        let imports_file_system = imports.requests.iter().any(|request| {
            request.kind == RequestKind::Load
                && matches!(request.specifier.trim_start_matches("node:"), "fs" | "fs/promises")
        });
        Linkage {
            role: self.roles.of(&*self.resolver.tree, name, imports),
            links: links_of(&self.resolver, name, imports),
            uses_node_globals: imports.uses_node_globals,
            computed_prefixes: imports.computed_prefixes().map(String::from).collect(),
            imports_file_system,
        }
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

    /// Whether the module may run differently when the app imports it.
    pub fn depends_on_importer(&self) -> bool {
        let has_two_meanings = self.links.iter().any(|link| link.for_tooling.is_some());
        self.role == Role::ByImporter
            && (self.uses_node_globals || has_two_meanings || !self.computed_prefixes.is_empty())
    }

    /// Of a module with this name and this linkage, whose code has the digest `code`.
    pub fn digest(&self, name: &str, code: Option<Digest>) -> Digest {
        Digest::of_json(&(name, code, self.role, &self.links))
    }
}
