//! Finds the globals that the app installs for itself, so that a test sees them even when it never
//! loads the app's entry file, or mocks the polyfill away.

use std::collections::{BTreeMap, BTreeSet};

use argus_core::names;
use serde::Serialize;

use super::{crawl::Crawler, record::Record};
use crate::{links::Link, roles::Role};

/// Where an app starts, from the project's folder: the `main` of its `package.json` or its `index`,
/// and the root component or layout that a framework's own entry file loads.
const ENTRIES: [&str; 6] =
    ["./", "./index", "./App", "./src/App", "./app/_layout", "./src/app/_layout"];

/// How many imports away from an entry file a polyfill is looked for. Going further would compile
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

/// `Polyfills` in `framework-js/src/program.ts`.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Polyfills {
    /// By a path from the global object.
    globals: BTreeMap<String, Polyfill>,
    /// The entry files, and those of their imports that were searched.
    #[serde(skip)]
    pub(crate) searched: Vec<String>,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Polyfill {
    /// The app's own package that installs it. Without one, Node's implementation stands in.
    specifier: Option<String>,
    locale_data: BTreeSet<String>,
}

impl Polyfills {
    /// Those that the config names, and those that the app's entry files lead to.
    pub(crate) fn of_start_up(crawler: &Crawler<'_>) -> Self {
        let config = crawler.loader.sources.config;
        let mut polyfills = Self::default();
        for name in &config.roles.polyfills {
            let package = intl_package(name.strip_prefix("Intl.").unwrap_or_default());
            let polyfill = polyfills.globals.entry(name.clone()).or_default();
            if name.starts_with("Intl.") {
                polyfill.specifier = Some(format!("{package}/polyfill-force.js"));
            }
        }
        let entries = ENTRIES.iter().filter_map(|it| crawler.resolver.entry(it).ok());
        let mut pending: BTreeSet<String> = entries.collect();
        let mut seen = BTreeSet::new();
        let mut links = Vec::new();
        for _ in 0..=DEPTH {
            pending.retain(|name| names::is_first_party(name) && seen.insert(name.clone()));
            let records = crawler.peek(&pending);
            let own = records.iter().filter(|record| record.role != Role::Tooling);
            pending.clear();
            for record in own {
                for name in &record.assigned_globals {
                    polyfills.globals.entry(name.clone()).or_default();
                }
                pending.extend(record.links.iter().filter_map(Link::imported_by_app).cloned());
                links.extend(record.links.iter().cloned());
            }
        }
        polyfills.add_imported(links.iter());
        polyfills.searched = seen.into_iter().collect();
        polyfills
    }

    /// These, with the polyfills that the app's modules among `records` import.
    pub(crate) fn with_those_of<'a>(&self, records: impl Iterator<Item = &'a Record>) -> Self {
        let own = records.filter(|record| record.role == Role::App);
        let links: Vec<_> = own.flat_map(|record| &record.links).collect();
        let mut polyfills = Self { globals: self.globals.clone(), searched: Vec::new() };
        polyfills.add_imported(links.into_iter());
        polyfills
    }

    fn add_imported<'a>(&mut self, links: impl Iterator<Item = &'a Link>) {
        let imports = links.filter(|link| link.imported_by_app().is_some());
        let specifiers = imports.map(|link| link.specifier.as_str());
        // The order is fixed so that a bundle does not depend on the order of a crawl.
        let specifiers: BTreeSet<_> = specifiers.filter(|it| !it.starts_with('.')).collect();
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
pub(crate) fn is_polyfill(specifier: &str) -> bool {
    INSTALLERS.iter().any(|(installer, _)| *installer == specifier)
        || specifier == "intl-pluralrules"
        || specifier.starts_with(&intl_package(""))
}

fn intl_package(class: &str) -> String {
    format!("@formatjs/intl-{}", class.to_lowercase())
}
