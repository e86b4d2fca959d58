//! Finds the globals that the app installs for itself, so that a test sees them even when it never
//! loads the app's entry file, or mocks the polyfill away.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use argus_core::{
    names,
    program::{Polyfill, Role},
};
use rayon::prelude::*;
use serde::Serialize;

use crate::{
    linker::Linkage,
    links::Link,
    scanner::{Scanned, Scanner},
};

/// Where an app starts, from the project's folder: the `main` of its `package.json` or its `index`,
/// and the root component or layout that a framework's own entry file loads.
const ENTRIES: [&str; 6] =
    ["./", "./index", "./App", "./src/App", "./app/_layout", "./src/app/_layout"];

/// How many imports away from an entry file a polyfill is looked for. Going further would parse
/// the whole app for every run.
const DEPTH: usize = 2;

/// Imports that install globals, for which Node's implementation stands in.
const INSTALLERS: [(&str, &[&str]); 10] = [
    ("@bacons/text-decoder/install", &["TextDecoder"]),
    ("core-js/actual/structured-clone", &["structuredClone"]),
    ("core-js/stable/structured-clone", &["structuredClone"]),
    ("expo-standard-web-crypto", &["crypto.getRandomValues"]),
    ("fast-text-encoding", &["TextDecoder", "TextEncoder"]),
    ("fastestsmallesttextencoderdecoder", &["TextDecoder", "TextEncoder"]),
    ("react-native-get-random-values", &["crypto.getRandomValues"]),
    ("react-native-url-polyfill/auto", &["URL", "URLSearchParams"]),
    ("text-encoding-polyfill", &["TextDecoder", "TextEncoder"]),
    ("web-streams-polyfill/polyfill", &["ReadableStream", "TransformStream", "WritableStream"]),
];

const INTL_PACKAGES: &str = "@formatjs/intl-";

/// FormatJS names the package of each of these after it: `@formatjs/intl-pluralrules`.
const INTL_CLASSES: [&str; 9] = [
    "DateTimeFormat",
    "DisplayNames",
    "DurationFormat",
    "ListFormat",
    "Locale",
    "NumberFormat",
    "PluralRules",
    "RelativeTimeFormat",
    "Segmenter",
];

#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
pub struct Polyfills {
    /// By a path from the global object.
    globals: BTreeMap<String, Polyfill>,
}

impl Polyfills {
    /// Those that the config names, and those that the app's entry files lead to. Also gives the
    /// modules that were searched.
    pub(crate) fn of_start_up(scanner: &Scanner<'_>) -> (Self, BTreeMap<String, Arc<Scanned>>) {
        let config = scanner.sources.config;
        let mut polyfills = Self::default();
        for name in &config.roles.polyfills {
            let package = intl_package(name.strip_prefix("Intl.").unwrap_or_default());
            let polyfill = polyfills.globals.entry(name.clone()).or_default();
            if name.starts_with("Intl.") {
                polyfill.specifier = Some(format!("{package}/polyfill-force.js"));
            }
        }
        let entries = ENTRIES.iter().filter_map(|it| scanner.linker.resolver.entry(it).ok());
        let mut pending: BTreeSet<String> = entries.collect();
        let mut searched = BTreeMap::new();
        for _ in 0..=DEPTH {
            pending.retain(|name| names::is_first_party(name) && !searched.contains_key(name));
            let scan = |name: String| (scanner.scan(&name), name);
            for (scanned, name) in
                std::mem::take(&mut pending).into_par_iter().map(scan).collect::<Vec<_>>()
            {
                if scanned.linkage.role != Role::Tooling {
                    let links = scanned.linkage.links.iter();
                    pending.extend(links.filter_map(Link::imported_by_app).cloned());
                }
                searched.insert(name, scanned);
            }
        }
        let own = searched.values().map(|it| &it.linkage).filter(|it| it.role != Role::Tooling);
        polyfills.add_imported(own.flat_map(|linkage| &linkage.links));
        (polyfills, searched)
    }

    /// These, with the polyfills that the app's among `modules` import.
    pub(crate) fn with_those_of<'a>(&self, modules: impl Iterator<Item = &'a Linkage>) -> Self {
        let own = modules.filter(|linkage| linkage.role == Role::App);
        let mut polyfills = self.clone();
        polyfills.add_imported(own.flat_map(|linkage| &linkage.links));
        polyfills
    }

    fn add_imported<'a>(&mut self, links: impl Iterator<Item = &'a Link>) {
        let imports = links.filter(|link| link.imported_by_app().is_some());
        let specifiers = imports.map(|link| link.specifier.as_str());
        let specifiers: BTreeSet<_> = specifiers.filter(|it| is_polyfill(it)).collect();
        for (installer, globals) in INSTALLERS {
            if specifiers.contains(installer) {
                for name in globals {
                    self.globals.entry((*name).into()).or_default();
                }
            }
        }
        if specifiers.contains("intl-pluralrules") {
            self.globals.entry("Intl.PluralRules".into()).or_default().specifier =
                Some("intl-pluralrules".into());
        }
        for class in INTL_CLASSES {
            let (name, package) = (format!("Intl.{class}"), intl_package(class));
            let files = || specifiers.iter().filter_map(|it| it.strip_prefix(&package));
            if let Some(file) = files().find(|file| file.starts_with("/polyfill")) {
                // The plain file would first ask whether the class exists, and so come back here.
                let extension = file.find('.').map_or("", |dot| &file[dot..]);
                self.globals.entry(name.clone()).or_default().specifier =
                    Some(format!("{package}/polyfill-force{extension}"));
            }
            if let Some(polyfill) = self.globals.get_mut(&name) {
                let data = files().filter(|file| file.starts_with("/locale-data/"));
                polyfill.locale_data.extend(data.map(|file| [&package, file].concat()));
            }
        }
    }
}

/// Whether importing this installs a global.
pub fn is_polyfill(specifier: &str) -> bool {
    INSTALLERS.iter().any(|(installer, _)| *installer == specifier)
        || specifier == "intl-pluralrules"
        || specifier.starts_with(INTL_PACKAGES)
}

fn intl_package(class: &str) -> String {
    format!("{INTL_PACKAGES}{}", class.to_lowercase())
}
