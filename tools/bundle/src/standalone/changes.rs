//! Which tests a change on the disk can affect, and where such a change can happen.

use std::{collections::HashSet, path::PathBuf};

use argus_core::{
    names,
    request::{Request, RequestKind},
};

use super::disk_graph::DiskGraph;
use crate::{
    answer::{Content, in_tree},
    graph::Node,
    links::Link,
    resolve::locate,
    tree::{name_of, path_of},
    workspace::Workspace,
};

/// Where on the disk the graph looked.
pub struct Places {
    /// Any change in these may matter.
    pub folders: Vec<PathBuf>,
    /// The entries that it looked for one by one, as in the root and above it. Some do not exist.
    pub entries: Vec<PathBuf>,
}

impl DiskGraph<'_> {
    /// What the test asked of the host when it last ran.
    pub fn requests_of(&self, test: &str) -> Vec<Request> {
        let latest = self.new_requests.lock().unwrap().get(test).cloned();
        latest.unwrap_or_else(|| self.log.of(test).cloned().collect())
    }

    /// Works out the answers to those of `requests` that have none yet.
    pub fn answer(&self, requests: &[Request]) {
        self.graph.answer(requests);
    }

    /// The tests that import one of the `changed` files, or that asked for one when they last ran.
    /// `added` holds the files and folders that are new, which change the listing above them.
    pub fn tests_affected_by(&self, changed: &[String], added: &[String]) -> Vec<String> {
        let changed: HashSet<_> = changed.iter().collect();
        let modules = self.graph.modules();
        // A link counts even when it does not load its target, as that of `require.resolve`.
        let leads_to_change =
            |link: &Link| link.target.as_ref().is_ok_and(|it| changed.contains(it));
        let is_touched = |node: &Node| {
            changed.contains(&node.name) || node.record.links.iter().any(leads_to_change)
        };
        let touched = modules.iter().enumerate().filter(|(_, node)| is_touched(node));
        let is_affected = modules.reaching(touched.map(|(index, _)| index));
        let reaches = |name: &str| modules.find(name).is_some_and(|index| is_affected[index]);

        let answers = self.graph.answers.lock().unwrap();
        let is_answer_affected = |request: &Request| {
            match request.kind {
            RequestKind::File => self.asked_for(request).is_some_and(|it| changed.contains(&it)),
            RequestKind::Folder => self.asked_for(request).is_some_and(|folder| {
                added.iter().any(|name| names::join(name, "..") == folder)
            }),
            RequestKind::Context => self.asked_for(request).is_some_and(|folder| {
                added.iter().any(|name| !names::relative(&folder, name).starts_with("../"))
            }),
            RequestKind::Module | RequestKind::Name | RequestKind::Code => {
                answers.get(request).is_some_and(|answer| {
                    answer.modules().iter().any(|name| reaches(name))
                        || matches!(&answer.content, Content::Links(links) if links.iter().any(leads_to_change))
                })
            }
        }
        };
        let is_related = |test: &&String| {
            self.graph.shared_entries().chain([test.as_str()]).any(reaches)
                || self.requests_of(test).iter().any(is_answer_affected)
        };
        self.tests.iter().filter(is_related).cloned().collect()
    }

    /// The name of the file or folder that a request reads, with links followed.
    fn asked_for(&self, request: &Request) -> Option<String> {
        let workspace = Workspace::new(&*self.tree);
        let path = if request.kind == RequestKind::Context {
            let (importer, specifier) = in_tree(&workspace, request);
            self.graph.crawler.resolver.folder(&importer, &specifier)?
        } else {
            workspace.real_path(&request.subject)?
        };
        let real = locate(&*self.tree, &path, true).map_or(path, |(real, _)| real);
        Some(name_of(&*self.tree, &real))
    }

    /// The tests whose imports do not tell all that they read: the project's own code in them
    /// computes a specifier, or uses the file system.
    pub fn tests_that_may_ask(&self) -> Vec<String> {
        let modules = self.graph.modules();
        let asks = |node: &Node| node.record.may_ask && names::is_first_party(&node.name);
        let askers = modules.iter().enumerate().filter(|(_, node)| asks(node));
        let reaches_asker = modules.reaching(askers.map(|(index, _)| index));
        let may_ask = |test: &&String| {
            let mut entries = self.graph.shared_entries().chain([test.as_str()]);
            entries.any(|name| reaches_asker[modules.index_of(name)])
        };
        self.tests.iter().filter(may_ask).cloned().collect()
    }

    /// Whether resolution read the file, as it does a `package.json` or a `tsconfig.json`.
    pub fn steers_resolution(&self, name: &str) -> bool {
        self.tree.with_observations(|seen| seen.has_manifest(&path_of(&*self.tree, name)))
    }

    pub fn places(&self) -> Places {
        self.tree.with_observations(|seen| Places {
            folders: seen.folders().map(PathBuf::from).collect(),
            entries: seen.probed().map(PathBuf::from).collect(),
        })
    }
}
