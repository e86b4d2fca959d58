//! Stands in for Babel's `module-resolver`, which rewrites specifiers before anything resolves them.

use std::collections::BTreeMap;

use argus_core::{
    config::ProjectConfig,
    names,
    pattern::{Pattern, PatternError, ROOT_DIR, fill_groups},
};
use argus_transform::{Imports, RequestKind};

use crate::{
    Entry, SourceTree,
    links::{Link, links_of},
    resolver::Resolver,
    tree::path_of,
};

pub(crate) struct Aliases<'a> {
    config: &'a ProjectConfig,
    /// That of each mapping.
    patterns: Vec<Pattern>,
}

impl<'a> Aliases<'a> {
    pub(crate) fn new(config: &'a ProjectConfig) -> Result<Self, PatternError> {
        let mappings = config.resolve.babel_aliases.mappings.iter();
        let patterns = mappings.map(|it| Pattern::new(&it.pattern)).collect::<Result<_, _>>()?;
        Ok(Self { config, patterns })
    }

    /// A package's file that names an alias has been through the plugin itself.
    pub(crate) fn links_of(
        &self,
        resolver: &Resolver<'_>,
        importer: &str,
        imports: &Imports,
    ) -> Vec<Link> {
        if !imports.is_aliased || !names::is_first_party(importer) {
            return links_of(resolver, importer, imports);
        }
        let (mut rewritten, mut by_written) = (imports.clone(), BTreeMap::new());
        for request in rewritten.requests.iter_mut().filter(|it| it.kind != RequestKind::Prefix) {
            let aliased = self.apply(&*resolver.tree, importer, &request.specifier);
            by_written.insert(request.specifier.clone(), aliased.clone());
            if let Some(aliased) = aliased {
                request.specifier = aliased;
            }
        }
        let links = links_of(resolver, importer, &rewritten);
        // The files of a `require.context` have links, and nothing spells them out.
        let is_written =
            |link: &&Link| rewritten.requests.iter().any(|it| it.specifier == link.specifier);
        by_written.extend(
            links.iter().filter(|it| !is_written(it)).map(|it| (it.specifier.clone(), None)),
        );
        let as_written = |(specifier, aliased): (String, Option<String>)| {
            let link =
                links.iter().find(|it| it.specifier == *aliased.as_ref().unwrap_or(&specifier))?;
            Some(Link { specifier, aliased, ..link.clone() })
        };
        by_written.into_iter().filter_map(as_written).collect()
    }

    fn apply(&self, tree: &dyn SourceTree, importer: &str, specifier: &str) -> Option<String> {
        if ["./", "../", "@swc/helpers/_/"].iter().any(|start| specifier.starts_with(start)) {
            return None;
        }
        let rules = &self.config.resolve.babel_aliases;
        let mapped = self.patterns.iter().zip(&rules.mappings).find_map(|(pattern, mapping)| {
            let groups = pattern.captures(specifier)?;
            let mut targets = mapping.targets.iter().map(|it| fill_groups(it, &groups));
            let is_sole = mapping.targets.len() == 1;
            Some(targets.find(|target| is_sole || self.exists(tree, target)))
        });
        let mut in_roots = rules.roots.iter().map(|root| format!("{root}/{specifier}"));
        let target = mapped.unwrap_or_else(|| in_roots.find(|path| self.exists(tree, path)))?;
        let Some(name) = self.name_of(&target) else { return Some(target) };
        let path = names::relative(names::parent(importer), &name);
        Some(if path.starts_with("../") { path } else { format!("./{path}") })
    }

    fn name_of(&self, target: &str) -> Option<String> {
        Some(names::join(&self.config.root_dir, target.strip_prefix(ROOT_DIR)?))
    }

    /// Whether the plugin's own resolver finds a module there.
    fn exists(&self, tree: &dyn SourceTree, target: &str) -> bool {
        let path = self.name_of(target).map_or_else(|| target.into(), |name| path_of(tree, &name));
        let is_file = |end: &str| {
            matches!(crate::locate(tree, &format!("{path}{end}"), true), Some((_, Entry::File)))
        };
        let mut extensions = self.config.resolve.babel_aliases.extensions.iter();
        is_file("")
            || is_file("/package.json")
            || extensions.any(|it| is_file(it) || is_file(&format!("/index{it}")))
    }
}
