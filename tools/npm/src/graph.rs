//! What every kind of lock file is read into: packages, and the ones that each depends on.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

/// Each platform of the rules, with npm's names for its system and its processor.
pub(crate) const PLATFORMS: [(&str, &str, &str); 4] = [
    ("linux-aarch64", "linux", "arm64"),
    ("linux-x86_64", "linux", "x64"),
    ("macos-aarch64", "darwin", "arm64"),
    ("macos-x86_64", "darwin", "x64"),
];

/// Where a package's files come from. Paths start at the lock file's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Source {
    /// An empty `url` means the registry. The fetch refuses one that is not HTTP, such as git's.
    Download {
        url: String,
        integrity: String,
    },
    Tarball {
        path: String,
    },
    /// A folder that the package manager copies: all of it, or what it would publish.
    Copy {
        path: String,
        is_packed: bool,
    },
    Link {
        path: String,
    },
    /// They are the project's own, or come in another package's tarball.
    #[default]
    Provided,
}

impl Source {
    /// `hashes` may list several, and Bazel takes one.
    pub(crate) fn download(url: &str, hashes: &str) -> Self {
        let starting = |kind| hashes.split_whitespace().find(|it| it.starts_with(kind));
        let best = ["sha512-", "sha384-", "sha256-", "sha1-"].into_iter().find_map(starting);
        Self::Download { url: url.into(), integrity: best.unwrap_or_default().into() }
    }

    pub(crate) fn on_disk(path: String, is_packed: bool) -> Self {
        if is_tarball(&path) { Self::Tarball { path } } else { Self::Copy { path, is_packed } }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    Everywhere,
    /// Some machines do not install it.
    Varies,
    /// Nothing in the lock file leads to it. Yarn's own corrections to packages add such entries.
    #[default]
    Unreached,
}

/// An entry of a lock file, or a folder of the project.
#[derive(Clone, Debug, Default)]
pub(crate) struct Package {
    pub key: String,
    /// Its name in the registry.
    pub name: String,
    pub version: String,
    pub source: Source,
    /// The paths of the package manager's own patches.
    pub patches: Vec<String>,
    /// The key of each, by the name that imports it.
    pub dependencies: BTreeMap<String, String>,
    /// The names that it shares with whatever depends on it. One that is also a dependency
    /// falls back on that.
    pub peers: BTreeSet<String>,
    /// For an optional package, the platforms that may need it.
    pub platforms: Option<Vec<&'static str>>,
    pub presence: Presence,
}

impl Package {
    /// How the record and messages name it.
    pub(crate) fn id(&self) -> String {
        match &self.source {
            Source::Link { path } => format!("link:{path}"),
            _ => format!("{}@{}", self.name, self.version),
        }
    }

    /// One version has an entry for each set of peers in pnpm, and for each built-in patch in Yarn.
    pub(crate) fn has_files_of(&self, other: &Self) -> bool {
        self.source == other.source && self.patches == other.patches && self.id() == other.id()
    }

    pub(crate) fn is_link(&self) -> bool {
        matches!(self.source, Source::Link { .. })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Linker {
    /// Each key is a location.
    Listed,
    #[default]
    Hoisted,
    Store,
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub packages: BTreeMap<String, Package>,
    /// The folders of the project, by path. The root's is empty.
    pub importers: BTreeMap<String, Package>,
    pub linker: Linker,
}

impl Graph {
    pub(crate) fn add(&mut self, key: &str, package: Package) {
        self.packages.insert(key.into(), Package { key: key.into(), ..package });
    }

    /// Gives the key of a link to a folder.
    pub(crate) fn link(&mut self, path: &str) -> String {
        let key = format!("link:{path}");
        self.add(
            &key,
            Package { source: Source::Link { path: path.into() }, ..Package::default() },
        );
        key
    }

    /// Yarn links each workspace at the top, unless the root has another use for its name.
    pub(crate) fn link_at_top(&mut self, name: &str, folder: &str) {
        let key = self.link(folder);
        let root = self.importers.entry(String::new()).or_default();
        if !root.dependencies.contains_key(name) {
            root.dependencies.insert(name.into(), key);
            root.peers.insert(name.into());
        }
    }

    pub(crate) fn dependencies<'g>(
        &'g self,
        of: &'g Package,
    ) -> impl DoubleEndedIterator<Item = (&'g str, &'g Package)> {
        of.dependencies.iter().map(|(name, key)| (name.as_str(), &self.packages[key]))
    }

    fn reached(&self, may_pass: impl Fn(&Package) -> bool) -> BTreeSet<String> {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<_> = self.importers.values().collect();
        while let Some(package) = pending.pop() {
            let next = self.dependencies(package).map(|(_, it)| it);
            pending.extend(next.filter(|it| may_pass(it) && reached.insert(it.key.clone())));
        }
        reached
    }

    pub(crate) fn mark_presence(&mut self) {
        let (everywhere, somewhere) =
            (self.reached(|it| it.platforms.is_none()), self.reached(|_| true));
        for (key, package) in &mut self.packages {
            if everywhere.contains(key) {
                package.presence = Presence::Everywhere;
            } else if somewhere.contains(key) || package.platforms.is_some() {
                package.presence = Presence::Varies;
            }
        }
    }
}

/// The platforms that a manifest's `os`, `cpu` and `libc` allow, or `None` if it sets no limit.
pub(crate) fn platforms_for(
    name: &str,
    [os, cpu, libc]: [&[String]; 3],
) -> Option<Vec<&'static str>> {
    let allows = |list: &[String], value: &str| {
        let is_open = list.iter().all(|it| it.starts_with('!') || it == "any");
        !list.contains(&format!("!{value}")) && (is_open || list.iter().any(|it| it == value))
    };
    let has_glibc = allows(libc, "glibc") && !name.ends_with("-musl");
    let allowed = PLATFORMS.iter().filter(|it| has_glibc && allows(os, it.1) && allows(cpu, it.2));
    (!os.is_empty() || !cpu.is_empty()).then(|| allowed.map(|it| it.0).collect())
}

pub(crate) fn is_tarball(path: &str) -> bool {
    [".tgz", ".tar.gz", ".tar"].iter().any(|end| path.ends_with(end))
}
