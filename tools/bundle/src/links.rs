//! Makes a module's links from its requests.

use std::collections::{BTreeMap, VecDeque};

use argus_core::names;
use argus_transform::{Module, RequestKind};
use serde::{Deserialize, Serialize};

use crate::{Entry, framework, resolve::Resolver};

/// The registry answers these itself, with a `jest` that belongs to the importer.
const ANSWERED_BY_REGISTRY: [&str; 3] = ["@jest/globals", "jest-snapshot", "vitest"];

/// How many files one computed import, such as `./locales/${name}`, can choose from.
const MOST_COMPUTED_FILES: usize = 2000;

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
    /// Only its identity: a factory replaces it.
    Name,
    /// It is one of many that a computed import may choose.
    Unlikely,
    Code,
}

impl Link {
    /// The modules that can run because of this link.
    pub(crate) fn reached(&self) -> impl Iterator<Item = &String> {
        self.target.iter().chain(&self.mock).filter(|_| self.need > Need::Name)
    }
}

impl Resolver<'_> {
    /// Sorted by specifier.
    pub(crate) fn links(&self, importer: &str, module: &Module) -> Vec<Link> {
        let mut links = BTreeMap::<String, Link>::new();
        for request in &module.requests {
            let specifier = request.specifier.as_str();
            if ANSWERED_BY_REGISTRY.contains(&specifier) {
                continue;
            }
            let found = match request.kind {
                RequestKind::Name if !module.has_computed_request => {
                    vec![self.link(importer, specifier, Need::Name, false)]
                }
                RequestKind::Name | RequestKind::Load => {
                    vec![self.link(importer, specifier, Need::Code, false)]
                }
                RequestKind::Mock => vec![self.link(importer, specifier, Need::Code, true)],
                RequestKind::Prefix => self.completions(importer, specifier),
                RequestKind::Candidate if module.has_computed_request => {
                    self.candidate(importer, specifier).into_iter().collect()
                }
                RequestKind::Candidate => continue,
            };
            for link in found {
                let known = links.entry(link.specifier.clone()).or_insert_with(|| link.clone());
                known.need = known.need.max(link.need);
                known.mock = known.mock.take().or(link.mock);
            }
        }
        if !names::is_internal(importer) {
            for name in self.framework.mentioned_in(&module.code) {
                let (specifier, target) = (name.clone(), Ok(name.clone()));
                links.insert(name, Link { specifier, target, mock: None, need: Need::Code });
            }
        }
        links.into_values().collect()
    }

    /// The paths that `lender` may pass to a function of `owner`, which has a computed request.
    pub(crate) fn lent_links(&self, owner: &str, lender: &Module) -> Vec<Link> {
        let paths = lender.requests.iter().filter(|request| {
            request.kind == RequestKind::Candidate && request.specifier.contains('/')
        });
        paths.filter_map(|request| self.candidate(owner, &request.specifier)).collect()
    }

    fn link(&self, importer: &str, specifier: &str, need: Need, is_mocked: bool) -> Link {
        let target = self.resolve(importer, specifier);
        let is_optional = target.as_ref().is_ok_and(|it| self.framework.is_linked_by_mention(it));
        let need = if is_optional { Need::Name } else { need };
        let mock = if names::is_internal(importer) || need == Need::Name {
            None
        } else {
            self.mock(specifier, target.as_deref().ok(), is_mocked)
        };
        Link { specifier: specifier.into(), target, mock, need }
    }

    fn candidate(&self, importer: &str, specifier: &str) -> Option<Link> {
        // Any short string is a candidate, so one that means a folder or a file by chance is not.
        let is_plausible = !specifier.starts_with('/') && !specifier.ends_with(['/', '.']);
        let link = is_plausible.then(|| self.link(importer, specifier, Need::Code, true))?;
        link.target.is_ok().then_some(link)
    }

    /// Every specifier that starts with `prefix` and names a file.
    fn completions(&self, importer: &str, prefix: &str) -> Vec<Link> {
        let Some((base, start)) = prefix.rsplit_once('/') else { return Vec::new() };
        let base = format!("{base}/");
        let folder = self.folder(importer, &base);
        let folder = folder.filter(|_| framework::path_of(importer).is_none());
        let mut folders: VecDeque<_> = folder.map(|path| (path, base, start)).into_iter().collect();
        let (mut specifiers, mut files) = (self.mapped_names(prefix), 0);
        while let Some((folder, base, start)) = folders.pop_front() {
            for (name, entry) in self.tree.list(&folder).iter() {
                let is_hidden = name.starts_with('.') || name == "node_modules";
                if is_hidden || !name.starts_with(start) || files == MOST_COMPUTED_FILES {
                    continue;
                }
                if *entry == Entry::Folder {
                    folders.push_back((format!("{folder}/{name}"), format!("{base}{name}/"), ""));
                } else if self.is_module_file(name) {
                    files += 1;
                    let stems = name.match_indices('.').map(|(dot, _)| &name[..dot]);
                    specifiers.extend(stems.map(|stem| format!("{base}{stem}")));
                } else {
                    continue;
                }
                specifiers.push(format!("{base}{name}"));
            }
        }
        let links = specifiers.iter().map(|name| self.link(importer, name, Need::Unlikely, true));
        links.filter(|link| link.target.is_ok()).collect()
    }

    fn is_module_file(&self, file: &str) -> bool {
        let extension = file.rsplit('.').next().unwrap_or_default();
        let is_code = self.config.resolve.module_file_extensions.iter().any(|it| it == extension);
        is_code && !file.ends_with(".d.ts") || self.assets.exports_of(file).is_some()
    }
}
