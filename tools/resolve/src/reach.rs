//! The modules that one test file can reach, and the standing of each. This is the one place that
//! tells the app from tooling.
//!
//! It goes by the imports alone. So a package that the app imports is the app's code even when
//! tooling loads it first, or when the app's own import never runs.

use std::collections::VecDeque;

use argus_core::{
    app::App,
    digest::Digest,
    names,
    program::{Role, Standing},
};

use crate::scan::{Node, Scan};

pub struct Reach<'a> {
    scan: &'a Scan,
    app: &'a App,
    /// Sorted by name.
    modules: Vec<&'a Node>,
    /// By the index of a package's or a helper's module, one of the app's own that leads to it.
    app_importers: Vec<Option<usize>>,
    /// By its index, whether a package's module loads in place of one that ships.
    stands_for_shipped: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub fn of(scan: &'a Scan, app: &'a App, test: &str) -> Self {
        let nodes = &scan.nodes;
        let is_reached = scan.mark(scan.entries(test).collect(), |index| &nodes[index].reached);
        let reached = || (0..nodes.len()).filter(|&index| is_reached[index]);
        let role_of = |index: usize| nodes[index].scanned.linkage.role;
        let is_own = |&index: &usize| match role_of(index) {
            Role::ByImporter | Role::Mock => {
                names::is_first_party(&nodes[index].name)
                    && app.modules.contains(&nodes[index].name)
            }
            role => role == Role::App,
        };
        let own = reached().filter(is_own);
        let mut pending: VecDeque<_> = own.map(|index| (index, index)).collect();
        let mut app_importers = vec![None; nodes.len()];
        while let Some((index, importer)) = pending.pop_front() {
            for &import in &nodes[index].imported_by_app {
                // Where an entry does not lead to it either, a tool is a tool whoever imports it.
                let is_tool =
                    !app.modules.is_empty() && nodes[index].for_development.contains(&import);
                if !is_tool
                    && app_importers[import].is_none()
                    && role_of(import) == Role::ByImporter
                {
                    app_importers[import] = Some(importer);
                    pending.push_back((import, importer));
                }
            }
        }
        let shipped = reached().filter(|&index| app.modules.contains(&nodes[index].name)).collect();
        let stands_for_shipped = scan.mark(shipped, |index| &nodes[index].packages_imported);
        let modules = reached().map(|index| &nodes[index]).collect();
        Self { scan, app, modules, app_importers, stands_for_shipped }
    }

    /// For a package's or a helper's module, one of the app's own that leads to it.
    pub fn app_importer(&self, name: &str) -> Option<&'a String> {
        Some(&self.scan.nodes[self.app_importers[self.scan.index_of(name)?]?].name)
    }

    pub fn standing(&self, name: &str) -> Standing {
        let role = self.scan.linkage(name).map_or(Role::ByImporter, |linkage| linkage.role);
        match role {
            Role::Tooling => Standing::Tooling,
            _ if self.app.modules.contains(name) => Standing::Shipped,
            _ if self.scan.index_of(name).is_some_and(|it| self.stands_for_shipped[it]) => {
                Standing::OtherBuild
            }
            Role::ByImporter | Role::Mock if self.app_importer(name).is_none() => Standing::Tooling,
            // With no entry file, nothing shows that a module stays out of the app.
            _ if self.app.modules.is_empty() => Standing::Shipped,
            _ => Standing::Unshipped,
        }
    }

    /// Changes with the content or the links of any of the modules.
    pub fn digest(&self) -> Digest {
        Digest::of_set(self.modules.iter().map(|node| node.scanned.digest).collect())
    }
}
