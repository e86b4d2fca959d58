//! Names the target of `@npm` that brings an installed file, from what is installed.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use argus_core::names;
use argus_files::read_text;
use serde_json::Value;

use super::layout::{Layout, folders_above, is_under};

/// Not every lock file lists peers, so a target is not sure to bring them.
const DEPENDENCIES: [&str; 2] = ["dependencies", "optionalDependencies"];
const PNPM_STORE: &str = "node_modules/.pnpm/";

/// A target of `@npm`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Package {
    pub(super) label: String,
    /// Where it really is installed.
    folder: String,
}

pub(super) struct Packages<'a> {
    layout: &'a Layout,
    /// The repository of the lock file, with its `@`, if there is one.
    pub(super) hub: Option<String>,
    manifests: RefCell<BTreeMap<String, Rc<Value>>>,
    closures: RefCell<BTreeMap<String, Rc<BTreeSet<String>>>>,
}

/// The folder of the package that holds an installed file, and that package's name.
pub(super) fn owner_of(file: &str) -> Option<(&str, &str)> {
    names::package_folder(file).zip(names::package_of(file)).filter(|it| !it.1.starts_with('.'))
}

impl<'a> Packages<'a> {
    pub(super) fn new(layout: &'a Layout, hub: Option<String>) -> Self {
        let hub = hub.map(|name| format!("@{name}"));
        Self { layout, hub, manifests: RefCell::default(), closures: RefCell::default() }
    }

    /// The label of the whole lock file.
    pub(super) fn everything(&self) -> Option<String> {
        self.hub.as_ref().map(|hub| format!("{hub}//:node_modules"))
    }

    fn package(&self, target: &str, folder: String) -> Package {
        Package { label: format!("{}//:{target}", self.hub.as_deref().unwrap_or("@npm")), folder }
    }

    /// The places at which the rules have the package in `folder`, each with its version.
    pub(super) fn versions_of(
        &self,
        importer: &str,
        folder: &str,
    ) -> impl Iterator<Item = (String, String)> {
        let real =
            self.layout.path_of(folder).canonicalize().ok().map(|it| self.layout.name_of(&it));
        let real = real.unwrap_or_default();
        let manifest = self.manifest(&real);
        let version = manifest["version"].as_str().unwrap_or_default().to_owned();
        let places = match (real.split_once(PNPM_STORE), owner_of(&real)) {
            (_, None) => Vec::new(),
            (None, Some(_)) => vec![real.clone()],
            // The rules leave the peers out of the folder's name.
            (Some((top, _)), Some((_, name))) => {
                let stored = format!(
                    "{top}{PNPM_STORE}{}@{version}/node_modules/{name}",
                    name.replace('/', "+")
                );
                let links = folders_above(importer)
                    .map(|above| names::join(above, &format!("node_modules/{name}")));
                let link = links.into_iter().find(|link| self.layout.path_of(link).exists());
                let is_declared = self.declared(importer, name).is_some_and(|it| it.folder == real);
                link.filter(|_| is_declared).into_iter().chain([stored]).collect()
            }
        };
        places.into_iter().map(move |place| (place, version.clone()))
    }

    fn manifest(&self, folder: &str) -> Rc<Value> {
        let read = || {
            let text =
                read_text(&self.layout.root.join(folder).join("package.json")).unwrap_or_default();
            Rc::new(serde_json::from_str(&text).unwrap_or_default())
        };
        self.manifests.borrow_mut().entry(folder.into()).or_insert_with(read).clone()
    }

    /// The real folder of a package, as Node finds it from a file.
    pub(super) fn installed(&self, importer: &str, name: &str) -> Option<String> {
        let candidates = folders_above(importer)
            .map(|folder| self.layout.root.join(folder).join("node_modules").join(name));
        let real = candidates.into_iter().find_map(|path| path.canonicalize().ok())?;
        Some(self.layout.name_of(&real))
    }

    /// The dependency of this name of the nearest workspace that declares one.
    pub(super) fn declared(&self, importer: &str, name: &str) -> Option<Package> {
        let declares = |folder: &&str| {
            // A workspace's peers are installed only when it lists them a second time.
            let sections = ["dependencies", "devDependencies", "optionalDependencies"];
            self.layout.workspaces.contains(*folder)
                && sections.iter().any(|it| self.manifest(folder)[it].get(name).is_some())
        };
        let workspace = folders_above(importer).find(declares)?;
        let path = match names::relative(&self.layout.install_folder, workspace).as_str() {
            "" => name.to_owned(),
            folder => format!("{folder}/node_modules/{name}"),
        };
        let folder = self.installed(&names::join(workspace, "package.json"), name)?;
        Some(self.package(&path, folder))
    }

    /// The target that lets one of the project's own files import `target`. A file of another
    /// workspace needs the link to that workspace.
    pub(super) fn for_import(
        &self,
        importer: &str,
        specifier: &str,
        target: &str,
    ) -> Option<Package> {
        let leads_there = |package: &Package| is_under(&package.folder, target);
        let by_specifier =
            self.declared(importer, names::leading_package(specifier)).filter(leads_there);
        by_specifier.or_else(|| {
            let Some((folder, name)) = owner_of(target) else {
                // npm and Yarn link every workspace at the top.
                let name = names::leading_package(specifier);
                let folder = self
                    .installed(&names::join(&self.layout.install_folder, "package.json"), name)?;
                let link = self.package(name, folder);
                return Some(link)
                    .filter(|link| !specifier.starts_with(['.', '/']) && leads_there(link));
            };
            // A nested package may be another version than the one of its name at the top.
            let outer =
                folder.rsplit_once("/node_modules/").filter(|(outer, _)| owner_of(outer).is_some());
            if let Some((outer, _)) = outer {
                return self.for_import(importer, ".", outer);
            }
            // One that is installed in a workspace has its whole path as its name.
            let place = names::relative(&self.layout.install_folder, folder);
            let target = if place.starts_with("node_modules/") { name } else { &place };
            let shared = || self.package(target, folder.into());
            Some(self.declared(importer, name).filter(leads_there).unwrap_or_else(shared))
        })
    }

    /// The folders of the packages that come with the one in `folder`, and that folder.
    pub(super) fn closure(&self, folder: &str) -> Rc<BTreeSet<String>> {
        if let Some(known) = self.closures.borrow().get(folder) {
            return known.clone();
        }
        let mut found = BTreeSet::new();
        let mut pending = vec![folder.to_owned()];
        while let Some(folder) = pending.pop() {
            if found.insert(folder.clone()) && !names::is_first_party(&folder) {
                let (manifest, importer) =
                    (self.manifest(&folder), names::join(&folder, "package.json"));
                let names = DEPENDENCIES
                    .iter()
                    .filter_map(|it| manifest[it].as_object())
                    .flat_map(|it| it.keys());
                pending.extend(names.filter_map(|name| self.installed(&importer, name)));
            }
        }
        self.closures.borrow_mut().entry(folder.into()).or_insert(Rc::new(found)).clone()
    }

    pub(super) fn brings(&self, package: &Package, file: &str) -> bool {
        owner_of(file).is_some_and(|(folder, _)| self.closure(&package.folder).contains(folder))
    }

    /// Adds few targets to `chosen`, so that it brings all the installed ones among `files`.
    /// `importer` is the file from which the project's own dependencies are looked up.
    pub(super) fn cover<'f>(
        &self,
        chosen: &mut BTreeSet<Package>,
        importer: &str,
        files: impl Iterator<Item = &'f String>,
    ) {
        let owners: BTreeSet<_> =
            files.filter_map(|file| owner_of(file)).map(|(folder, _)| folder).collect();
        let candidates = owners.iter().filter_map(|folder| self.for_import(importer, ".", folder));
        // With pnpm, only its own target gives a declared package its link at the top.
        let (declared, mut others): (Vec<_>, Vec<_>) = candidates.partition(|package| {
            owner_of(&package.folder).and_then(|(_, name)| self.declared(importer, name)).as_ref()
                == Some(package)
        });
        others.sort_by_key(|package| std::cmp::Reverse(self.closure(&package.folder).len()));
        let is_brought = |chosen: &BTreeSet<Package>, package: &Package| {
            chosen.iter().any(|it| self.brings(it, &package.folder))
        };
        chosen.extend(declared);
        for package in others {
            if !is_brought(chosen, &package) {
                chosen.insert(package);
            }
        }
    }
}
