//! Metro's search for one import. All paths are absolute.

use std::collections::BTreeMap;

use argus_core::{metro::MetroConfig, names, pattern::ROOT_DIR, ports::resolver::Options};
use serde_json::Value;

use super::{
    exports,
    files::{Files, Package},
};
use crate::custom::EMPTY;

/// An image need exist at only one of these scales.
const SCALES: [&str; 6] = ["", "@1x", "@1.5x", "@2x", "@3x", "@4x"];

#[derive(Clone)]
pub(super) struct Rules {
    /// The app's.
    pub(super) folder: String,
    platform: String,
    source_exts: Vec<String>,
    asset_exts: Vec<String>,
    main_fields: Vec<String>,
    reads_exports: bool,
    conditions: Vec<String>,
    is_hierarchical: bool,
    node_modules_paths: Vec<String>,
    extra_node_modules: BTreeMap<String, String>,
}

impl Rules {
    pub(super) fn of(config: &MetroConfig, platform: &str, folder: &str) -> Self {
        let real = |path: &String| names::absolute(folder, path.trim_start_matches(ROOT_DIR));
        let for_platform = config.conditions_by_platform.get(platform).into_iter().flatten();
        let extra = config.extra_node_modules.iter();
        Self {
            folder: folder.into(),
            platform: platform.into(),
            source_exts: config.source_exts.clone(),
            asset_exts: config.asset_exts.clone(),
            main_fields: config.main_fields.clone(),
            reads_exports: config.reads_exports,
            conditions: config.conditions.iter().chain(for_platform).cloned().collect(),
            is_hierarchical: config.is_hierarchical,
            node_modules_paths: config.node_modules_paths.iter().map(real).collect(),
            extra_node_modules: extra.map(|(name, path)| (name.clone(), real(path))).collect(),
        }
    }

    /// With what a `resolveRequest` has changed in the context that it hands on.
    pub(super) fn with(&self, changes: &Options) -> Self {
        let (changes, rules) = (changes.clone(), self.clone());
        Self {
            platform: changes.platform.unwrap_or(rules.platform),
            source_exts: changes.extensions.unwrap_or(rules.source_exts),
            main_fields: changes.main_fields.unwrap_or(rules.main_fields),
            reads_exports: changes.reads_exports.unwrap_or(rules.reads_exports),
            conditions: changes.conditions.unwrap_or(rules.conditions),
            is_hierarchical: changes
                .module_directory
                .map_or(rules.is_hierarchical, |it| !it.is_empty()),
            node_modules_paths: changes.paths.unwrap_or(rules.node_modules_paths),
            ..rules
        }
    }

    /// Metro tries every platform with one extension before any with the next.
    pub(super) fn endings(&self) -> impl Iterator<Item = String> {
        let platform = &self.platform;
        let of =
            move |ext| [format!(".{platform}.{ext}"), format!(".native.{ext}"), format!(".{ext}")];
        self.source_exts.iter().flat_map(of)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub(super) files: &'a Files,
    pub(super) rules: &'a Rules,
    pub(super) importer: &'a str,
    pub(super) is_import: bool,
    /// Passes over a `react-native` field that only leads to another form of the code in `main`.
    pub(super) skips_sources: bool,
}

impl Search<'_> {
    pub(super) fn find(self, specifier: &str) -> Option<String> {
        let from = names::parent(self.importer);
        if matches!(specifier.split('/').next(), Some("" | "." | "..")) {
            let start = if specifier.starts_with('/') { "" } else { from };
            let path = names::absolute(start, specifier);
            return if specifier.ends_with('/') { self.in_folder(&path) } else { self.at(&path) };
        }
        let Some(own) = self.files.package_at(from) else { return self.in_packages(specifier) };
        let imported = specifier.starts_with('#').then(|| self.listed(&own, "imports", specifier));
        imported.flatten().or_else(|| match self.replacement(&own, specifier) {
            Some(Value::Bool(false)) => Some(EMPTY.into()),
            Some(Value::String(to)) if to.starts_with('.') => {
                self.at(&names::absolute(&own.root, to))
            }
            Some(Value::String(other)) => self.in_packages(other),
            _ => self.in_packages(specifier),
        })
    }

    fn in_packages(self, specifier: &str) -> Option<String> {
        let Rules { is_hierarchical, node_modules_paths, extra_node_modules, .. } = self.rules;
        let folders = self.importer.rmatch_indices('/').map(|(end, _)| &self.importer[..end]);
        let above = folders.filter(|_| *is_hierarchical).map(|it| format!("{it}/node_modules"));
        let places = above.chain(node_modules_paths.iter().cloned());
        let places = places.filter(|place| self.files.folder(place).is_some());
        let package = names::leading_package(specifier);
        let extra =
            extra_node_modules.get(package).map(|to| [to, &specifier[package.len()..]].concat());
        let mut candidates = places.map(|place| format!("{place}/{specifier}")).chain(extra);
        candidates.find_map(|candidate| {
            let path = self.replaced(&names::absolute("", &candidate));
            self.exported(&path).or_else(|| self.at(&path))
        })
    }

    fn exported(self, path: &str) -> Option<String> {
        let (package, rest) =
            self.files.package_with_rest(path).filter(|_| self.rules.reads_exports)?;
        self.listed(
            &package,
            "exports",
            &if rest.is_empty() { ".".into() } else { format!("./{rest}") },
        )
    }

    fn listed(self, package: &Package, field: &str, key: &str) -> Option<String> {
        let kind = if self.is_import { "import" } else { "require" };
        let has = |name: &str| {
            name == "default" || name == kind || self.rules.conditions.iter().any(|it| it == name)
        };
        let path = exports::target(package.manifest.get(field)?, key, &has)?;
        let path = names::absolute(&package.root, &path);
        self.asset(&path).or_else(|| self.files.file(&path))
    }

    fn at(self, path: &str) -> Option<String> {
        let path = self.replaced(path);
        if path == EMPTY {
            Some(path)
        } else {
            self.as_file(&path).or_else(|| self.in_folder(&path))
        }
    }

    fn in_folder(self, folder: &str) -> Option<String> {
        self.files.folder(folder)?;
        let Some(package) = self.files.package_in(folder) else {
            return self.as_file(&format!("{folder}/index"));
        };
        let main = names::absolute(folder, self.main_of(&package));
        self.as_file(&main).or_else(|| self.as_file(&format!("{main}/index")))
    }

    fn main_of(self, package: &Package) -> &str {
        let text = |field: &str| package.manifest.get(field)?.as_str().filter(|it| !it.is_empty());
        let is_skipped = |field: &String| {
            self.skips_sources && field == "react-native" && is_other_form_of_main(&text)
        };
        let mut fields = self.rules.main_fields.iter().filter(|field| !is_skipped(field));
        let main = fields.find_map(|field| text(field)).unwrap_or("index");
        let bare = main.trim_start_matches("./");
        let stem = bare.trim_end_matches(".json").trim_end_matches(".js");
        let mut spellings = [bare, stem].into_iter().flat_map(|it| [it.into(), format!("./{it}")]);
        spellings.find_map(|it| self.replacement(package, &it)?.as_str()).unwrap_or(main)
    }

    fn as_file(self, path: &str) -> Option<String> {
        let is_asset = |ext: &String| path.strip_suffix(ext).is_some_and(|it| it.ends_with('.'));
        if self.rules.asset_exts.iter().any(is_asset) {
            return self.asset(path);
        }
        self.files.file(path).or_else(|| {
            self.rules.endings().find_map(|ending| match self.replaced(&[path, &ending].concat()) {
                path if path == EMPTY => Some(path),
                path => self.files.file(&path),
            })
        })
    }

    fn asset(self, path: &str) -> Option<String> {
        let (stem, ext) = path.rsplit_once('.')?;
        SCALES.iter().find_map(|scale| self.files.file(&format!("{stem}{scale}.{ext}")))
    }

    /// What the map of files in its package's `browser` field, or its like, makes of a path.
    fn replaced(self, path: &str) -> String {
        let replaced = self.files.package_with_rest(path).and_then(|(package, rest)| {
            match self.replacement(&package, &format!("./{rest}"))? {
                Value::Bool(false) => Some(EMPTY.into()),
                other => Some(names::absolute(&package.root, other.as_str()?)),
            }
        });
        replaced.unwrap_or_else(|| path.into())
    }

    fn replacement<'p>(self, package: &'p Package, key: &str) -> Option<&'p Value> {
        let fields = self.rules.main_fields.iter();
        let maps = fields.filter_map(|field| package.manifest.get(field)?.as_object());
        maps.clone().next()?;
        let mut keys = ["", ".js", ".json"].into_iter().map(|ending| [key, ending].concat());
        keys.find_map(|key| maps.clone().find_map(|map| map.get(&key)))
    }
}

/// Whether a manifest's `react-native` field names its sources, or their build as ES modules.
fn is_other_form_of_main<'m>(text: &impl Fn(&str) -> Option<&'m str>) -> bool {
    let path = |field| text(field).map(|it| it.trim_start_matches("./").trim_end_matches(".js"));
    let (Some(own), Some(main)) = (path("react-native"), path("main")) else { return false };
    let stem = |path: &'m str| path.rsplit('/').next()?.split('.').next();
    let is_source =
        own.starts_with("src/") && !main.starts_with("src/") && !own.contains(".native");
    [path("source"), path("module")].contains(&Some(own)) || is_source && stem(own) == stem(main)
}
