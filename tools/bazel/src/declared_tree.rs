//! The files that a build system declared, and nothing else, whether or not there is a sandbox.
//!
//! The tree is virtual: a name says where imports see an input, not where it is on disk. So
//! sources, generated files and npm tarballs form one tree, and no link can lead out of it.

mod archive;
mod looks;
mod manifest;

use std::{
    collections::{BTreeMap, HashMap},
    fs, io, mem,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock},
};

use argus_core::{digest::Digest, names};
use argus_files::FileError;
use rustc_hash::FxHashMap;

use self::{
    archive::Archive,
    looks::holds_packages,
    manifest::{Declaration, Kind},
};
pub(crate) use self::{archive::ArchiveCache, looks::Looks, manifest::ManifestError};
use argus_resolve::tree::{Entry, Listing, SourceTree, find_entry};

/// Where an action's inputs are, and what is already known about them.
#[derive(Clone, Default)]
pub struct ActionInputs {
    /// The folder that paths are relative to. Empty for the current one.
    pub base: PathBuf,
    /// The build system's digests, by path from `base`.
    pub digests: Arc<HashMap<String, Digest>>,
    pub archives: ArchiveCache,
    /// Whether these are a running test's, which lack the sources of its suite.
    pub are_of_running_test: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum DeclaredTreeError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: {source}", path.display())]
    Manifest { path: PathBuf, source: ManifestError },
    #[error("{name} is declared twice, as {first} and as {second}; depend on only one of them")]
    Conflict { name: String, first: String, second: String },
    #[error("{0}")]
    Archive(String),
}

enum Content {
    File,
    Folder,
    /// A file that a bundle carries.
    Bytes(Vec<u8>),
    Archive(OnceLock<Result<Arc<Archive>, String>>),
    /// A file or a package of which only the name is known.
    Undeclared,
}

struct Mount {
    path: String,
    content: Content,
}

pub(crate) struct DeclaredTree {
    root: String,
    inputs: ActionInputs,
    mounts: FxHashMap<String, Mount>,
    /// The declared names and the folders above them, by parent.
    children: FxHashMap<String, BTreeMap<String, Entry>>,
    looks: Mutex<Looks>,
}

impl DeclaredTree {
    /// `root` is the absolute path at which the tree appears. Nothing is read from there.
    pub(crate) fn from_manifest(
        path: &Path,
        root: &str,
        inputs: &ActionInputs,
    ) -> Result<Self, DeclaredTreeError> {
        let text = argus_files::read_text(path)?;
        let declarations = manifest::parse(&text)
            .map_err(|source| DeclaredTreeError::Manifest { path: path.into(), source })?;
        let mut tree = Self {
            root: root.to_owned(),
            inputs: inputs.clone(),
            mounts: FxHashMap::default(),
            children: FxHashMap::default(),
            looks: Mutex::default(),
        };
        let mut seen = HashMap::new();
        for declaration in &declarations {
            match seen.get(declaration.name) {
                None => {
                    seen.insert(declaration.name, declaration);
                    tree.declare(declaration)?;
                }
                Some(first) if tree.is_same(first, declaration) => {}
                Some(first) => {
                    return Err(DeclaredTreeError::Conflict {
                        name: declaration.name.to_owned(),
                        first: first.path.to_owned(),
                        second: declaration.path.to_owned(),
                    });
                }
            }
        }
        Ok(tree)
    }

    /// A source and its copy in the output tree are one file.
    fn is_same(&self, first: &Declaration, second: &Declaration) -> bool {
        let read = |path| fs::read(self.inputs.base.join(path)).ok();
        first.path == second.path
            || read(first.path).is_some_and(|bytes| read(second.path) == Some(bytes))
    }

    fn declare(
        &mut self,
        &Declaration { kind, name, path }: &Declaration,
    ) -> Result<(), FileError> {
        let on_disk = self.inputs.base.join(path);
        let link = match kind {
            Kind::Link => Some(format!("./{}", names::relative(names::parent(name), path))),
            Kind::Generated => relative_link(&on_disk),
            // A source that is a link is its content, as it is in a sandbox or on a remote machine.
            Kind::Source | Kind::Archive => None,
        };
        if let Some(target) = link {
            self.add_child(name, Entry::Link(target));
            return Ok(());
        }
        let metadata =
            fs::metadata(&on_disk).map_err(|source| FileError::Read { path: on_disk, source })?;
        let (content, entry) = match kind {
            Kind::Archive => (Content::Archive(OnceLock::new()), Entry::Folder),
            _ if metadata.is_dir() => (Content::Folder, Entry::Folder),
            _ => (Content::File, Entry::File),
        };
        self.mounts.insert(name.to_owned(), Mount { path: path.to_owned(), content });
        self.add_child(name, entry);
        Ok(())
    }

    /// Adds a file that is not on disk, unless the manifest has one of that name.
    pub(crate) fn add_file(&mut self, name: &str, bytes: Vec<u8>) {
        if self.mount_of(name).is_none() {
            self.replace_file(name, bytes);
        }
    }

    pub(crate) fn replace_file(&mut self, name: &str, bytes: Vec<u8>) {
        let mount = Mount { path: String::new(), content: Content::Bytes(bytes) };
        self.mounts.insert(name.to_owned(), mount);
        self.add_child(name, Entry::File);
    }

    fn add_child(&mut self, name: &str, entry: Entry) {
        let (mut name, mut entry) = (name, entry);
        while !name.is_empty() {
            let (parent, child) = name.rsplit_once('/').unwrap_or(("", name));
            let siblings = self.children.entry(parent.to_owned()).or_default();
            if siblings.contains_key(child) {
                break;
            }
            siblings.insert(child.to_owned(), entry);
            (name, entry) = (parent, Entry::Folder);
        }
    }

    fn name_of<'a>(&self, path: &'a str) -> Option<&'a str> {
        let rest = path.strip_prefix(&self.root)?;
        let name = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
        name.split('/').all(|segment| segment != "..").then_some(name)
    }

    /// The innermost input that holds `name`, and the path inside it.
    fn mount_of<'a>(&self, name: &'a str) -> Option<(&Mount, &'a str)> {
        let mut ends = [name.len()].into_iter().chain(name.rmatch_indices('/').map(|(end, _)| end));
        ends.find_map(|end| {
            Some((self.mounts.get(&name[..end])?, name[end..].trim_start_matches('/')))
        })
    }

    fn archive<'a>(
        &self,
        path: &str,
        cell: &'a OnceLock<Result<Arc<Archive>, String>>,
    ) -> Result<&'a Archive, &'a String> {
        let open = || {
            let digest = self.inputs.digests.get(path).copied();
            let ActionInputs { archives, base, are_of_running_test, .. } = &self.inputs;
            let opened = archives.open(&base.join(path), digest, *are_of_running_test);
            opened.map_err(|error| format!("{path} is not a readable npm tarball: {error}"))
        };
        cell.get_or_init(open).as_deref()
    }

    /// Fails if a tarball that was needed could not be read. A listing has no way to say so, and
    /// the package must not pass for one that is not installed.
    pub(crate) fn check_archives(&self) -> Result<(), DeclaredTreeError> {
        let errors = self.mounts.values().filter_map(|mount| match &mount.content {
            Content::Archive(cell) => cell.get()?.as_ref().err(),
            _ => None,
        });
        errors.min().map_or(Ok(()), |why| Err(DeclaredTreeError::Archive(why.clone())))
    }

    /// A digest of each file, tarball and link, by name. Only a worker is told a tarball's.
    pub(crate) fn identities(&self) -> BTreeMap<String, Option<Digest>> {
        let identify = |Mount { path, content }: &Mount| match content {
            Content::File => fs::read(self.inputs.base.join(path)).ok().map(Digest::of),
            Content::Bytes(bytes) => Some(Digest::of(bytes)),
            _ => self.inputs.digests.get(path).copied(),
        };
        let mut all: BTreeMap<_, _> =
            self.mounts.iter().map(|(name, it)| (name.clone(), identify(it))).collect();
        all.extend(self.children.iter().flat_map(|(parent, children)| {
            children.iter().filter_map(move |(child, entry)| match entry {
                Entry::Link(target) => {
                    Some((names::join(parent, child), Some(Digest::of_json(&("link", target)))))
                }
                _ => None,
            })
        }));
        all
    }

    /// The names of the files that were declared one by one.
    pub(crate) fn file_names(&self) -> impl Iterator<Item = &String> {
        self.file_paths().map(|(name, _)| name)
    }

    /// The same, each with its path from the action's folder.
    pub(crate) fn file_paths(&self) -> impl Iterator<Item = (&String, &String)> {
        let files = self.mounts.iter().filter(|(_, mount)| matches!(mount.content, Content::File));
        files.map(|(name, mount)| (name, &mount.path))
    }

    fn find(&self, parent: &str, name: &str) -> Option<Entry> {
        if let Some(declared) = self.children.get(parent).and_then(|names| names.get(name)) {
            return Some(declared.clone());
        }
        let (mount, inside) = self.mount_of(parent)?;
        let inside = names::join(inside, name);
        match &mount.content {
            _ if inside.starts_with("../") || inside == ".." => None,
            Content::File | Content::Bytes(_) => None,
            Content::Folder => entry_at(&self.inputs.base.join(&mount.path).join(inside)),
            Content::Archive(cell) => self.archive(&mount.path, cell).ok()?.entry(&inside),
            Content::Undeclared => {
                self.note_use(mount);
                None
            }
        }
    }

    fn list_mount(&self, mount: &Mount, inside: &str) -> BTreeMap<String, Entry> {
        match &mount.content {
            Content::File | Content::Bytes(_) => BTreeMap::new(),
            Content::Undeclared => {
                self.note_use(mount);
                BTreeMap::new()
            }
            Content::Archive(cell) => {
                self.archive(&mount.path, cell).map(|it| it.list(inside)).unwrap_or_default()
            }
            Content::Folder => {
                let folder = self.inputs.base.join(&mount.path).join(inside);
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                entries
                    .filter_map(|entry| {
                        Some((entry.file_name().into_string().ok()?, entry_at(&entry.path())?))
                    })
                    .collect()
            }
        }
    }
}

impl DeclaredTree {
    /// Makes these files and packages appear, without their content, unless they are declared.
    pub(crate) fn add_names<'n>(&mut self, all: impl IntoIterator<Item = &'n str>) {
        for name in all {
            let (parent, child) = name.rsplit_once('/').unwrap_or(("", name));
            let is_declared = self.children.get(parent).is_some_and(|it| it.contains_key(child))
                || self.mount_of(name).is_some_and(|it| matches!(it.0.content, Content::Folder));
            if !is_declared && !name.is_empty() {
                let mount = Mount { path: name.into(), content: Content::Undeclared };
                self.mounts.insert(name.into(), mount);
                self.add_child(
                    name,
                    if holds_packages(parent) { Entry::Folder } else { Entry::File },
                );
            }
        }
    }

    /// Whether a file or a folder was declared or added by this name.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        self.mounts.contains_key(name) || self.children.contains_key(name)
    }

    /// Those since the last call.
    pub(crate) fn take_looks(&self) -> Looks {
        mem::take(&mut self.looks())
    }

    fn looks(&self) -> MutexGuard<'_, Looks> {
        self.looks.lock().expect("nothing panics while holding the lock")
    }

    fn note_use(&self, mount: &Mount) {
        self.looks().used.insert(mount.path.clone());
    }

    /// A link finds an empty `node_modules` beside each manifest, so that it goes on to name the
    /// package that it wants. No import can tell.
    fn note_miss(&self, parent: &str, child: &str) -> Option<Entry> {
        let is_among_packages = holds_packages(parent);
        let may_hold_packages = if is_among_packages {
            child.starts_with('@')
        } else {
            child == "node_modules" && self.find(parent, "package.json").is_some()
        };
        if may_hold_packages && !self.inputs.are_of_running_test {
            return Some(Entry::Folder);
        }
        if is_among_packages || self.mount_of(parent).is_none() {
            self.looks().missed.insert(names::join(parent, child));
        }
        None
    }
}

/// A sandbox's links are absolute. A relative one is a package manager's, and is followed by name.
fn relative_link(path: &Path) -> Option<String> {
    let target = fs::read_link(path).ok().filter(|target| target.is_relative())?;
    target.into_os_string().into_string().ok()
}

fn entry_at(path: &Path) -> Option<Entry> {
    Some(match relative_link(path) {
        Some(target) => Entry::Link(target),
        None if fs::metadata(path).ok()?.is_dir() => Entry::Folder,
        None => Entry::File,
    })
}

impl SourceTree for DeclaredTree {
    fn root(&self) -> &str {
        &self.root
    }

    fn is_declared(&self) -> bool {
        true
    }

    fn list(&self, folder: &str) -> Listing {
        let Some(name) = self.name_of(folder) else {
            let below = self.root.strip_prefix(folder.trim_end_matches('/'));
            let next = below.and_then(|rest| rest.strip_prefix('/')?.split('/').next());
            return next.map(|name| (name.to_owned(), Entry::Folder)).into_iter().collect();
        };
        let mounted = self.mount_of(name).map(|(mount, inside)| self.list_mount(mount, inside));
        if mounted.is_none() {
            self.looks().listed.insert(name.into());
        }
        let mut entries = mounted.unwrap_or_default();
        entries.extend(self.children.get(name).cloned().unwrap_or_default());
        entries.into_iter().collect()
    }

    fn entry(&self, folder: &str, name: &str) -> Option<Entry> {
        let Some(parent) = self.name_of(folder) else {
            return find_entry(&self.list(folder), name);
        };
        self.find(parent, name).or_else(|| self.note_miss(parent, name))
    }

    fn read(&self, file: &str) -> io::Result<Vec<u8>> {
        let undeclared = || io::Error::new(io::ErrorKind::NotFound, "it is not a declared input");
        let found = self.name_of(file).and_then(|name| self.mount_of(name));
        let (mount, inside) = found.ok_or_else(undeclared)?;
        let on_disk = self.inputs.base.join(&mount.path);
        match &mount.content {
            Content::File if inside.is_empty() => fs::read(on_disk),
            Content::Bytes(bytes) if inside.is_empty() => Ok(bytes.clone()),
            Content::File | Content::Bytes(_) => Err(undeclared()),
            Content::Folder => fs::read(on_disk.join(inside)),
            Content::Undeclared => {
                self.note_use(mount);
                Err(undeclared())
            }
            Content::Archive(cell) => {
                let archive = self.archive(&mount.path, cell).map_err(|it| io::Error::other(&**it));
                archive?.read(inside).ok_or_else(undeclared)
            }
        }
    }

    fn has_content(&self, file: &str) -> bool {
        let found = self.name_of(file).and_then(|name| self.mount_of(name));
        found.is_some_and(|(mount, _)| !matches!(mount.content, Content::Undeclared))
    }

    /// A loose file is always read: it may have been saved again since the build system digested it.
    fn known_digest(&self, file: &str) -> Option<Digest> {
        let (mount, inside) = self.mount_of(self.name_of(file)?)?;
        let Content::Archive(cell) = &mount.content else { return None };
        self.archive(&mount.path, cell).ok()?.digest(inside)
    }

    fn advice(&self, specifier: &str) -> Option<String> {
        self.looks().has_failed_import = true;
        let fix = if specifier.starts_with(['.', '/']) {
            if self.inputs.are_of_running_test {
                "add the file to `data` of the `argus_test`".to_owned()
            } else {
                "add the file to `srcs` or `data` of a library, and that library to `deps`"
                    .to_owned()
            }
        } else {
            let segments = if specifier.starts_with('@') { 2 } else { 1 };
            let package = specifier.split('/').take(segments).collect::<Vec<_>>().join("/");
            let owner = if self.inputs.are_of_running_test {
                " of the suite's `argus_project` if it has one"
            } else {
                ""
            };
            format!("add the target that provides it to `deps`{owner}, such as `@npm//:{package}`")
        };
        Some(format!(
            "No declared dependency provides it: {fix}. `argus sync` adds what the code imports by name."
        ))
    }
}

#[cfg(test)]
mod tests;
