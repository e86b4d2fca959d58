//! An app's Metro config, which Metro's own loader reads in Node.

use std::{
    path::{Path, PathBuf},
    sync::OnceLock,
};

use argus_core::{
    digest::Digest,
    metro::MetroConfig,
    ports::{
        Preprocessed,
        resolver::{AppMetro, Attempt, CustomResolver, Options, Outcome},
    },
};
use argus_node::{
    Pool,
    protocol::{AliasRules, MetroApp, ReadMetroConfig, ResolveWithMetro, TransformWithMetro},
};
use serde_json::{Map, Value, from_value};

use crate::{babel::aliases_of, paths, reader::Reader};

const EXTENSIONS: [&str; 7] = ["js", "cjs", "mjs", "json", "ts", "cts", "mts"];

pub struct NodeMetro {
    app: MetroApp,
    /// The run's.
    root: PathBuf,
    pool: Pool,
    /// It is checked once for each load of the config.
    identity: OnceLock<Digest>,
    /// Why the config did not load, so that Metro's defaults stand in.
    pub fault: Option<String>,
}

pub(crate) fn config_file(folder: &Path) -> Option<PathBuf> {
    let mut files = EXTENSIONS.iter().map(|ext| folder.join(format!("metro.config.{ext}")));
    files.find(|file| file.is_file())
}

/// Starts no Node for a folder with no config, unless Expo supplies one.
pub(crate) fn load(
    reader: &mut Reader,
    folder: &Path,
    is_expo: bool,
    node: &Path,
) -> (MetroConfig, Option<NodeMetro>) {
    let is_expo = is_expo && argus_files::installed_package(folder, "expo").is_some();
    let file = config_file(folder);
    if file.is_none() && !is_expo {
        return (MetroConfig::default(), None);
    }
    let subject = file.as_ref().map_or("Expo's Metro config".into(), |it| reader.display(it));
    if let Some(file) = &file {
        reader.note_read(file);
    }
    let release = ["NODE_ENV", "BABEL_ENV"].map(|name| (name.into(), "production".into()));
    let mut metro = NodeMetro {
        app: MetroApp { folder: folder.into(), file, is_expo },
        root: reader.root.clone(),
        pool: Pool::new(&reader.store, folder, "Metro", &release.into()),
        identity: OnceLock::new(),
        fault: None,
    };
    metro.pool.program = node.into();
    metro.identity();
    let reply = metro.pool.ask(&ReadMetroConfig { app: metro.app.clone() });
    let config = reply
        .map_err(|error| error.to_string())
        .and_then(|values| config_of(folder, values).map_err(|error| error.to_string()));
    let config = config.unwrap_or_else(|reason| {
        let fault = format!("cannot evaluate {subject}: {reason}");
        let first_line = fault.lines().next().unwrap_or_default();
        reader.warn(format!("{first_line}. Metro's defaults decide what is the app instead"));
        metro.fault = Some(fault);
        MetroConfig::default()
    });
    (config, Some(metro))
}

fn config_of(folder: &Path, mut values: Map<String, Value>) -> serde_json::Result<MetroConfig> {
    let rules: Option<AliasRules> = from_value(values.remove("aliasRules").unwrap_or_default())?;
    let babel_aliases = rules.map(|rules| aliases_of(folder, &rules)).unwrap_or_default();
    Ok(MetroConfig { babel_aliases, ..from_value(values.into())? })
}

impl NodeMetro {
    /// What made its earlier answers worthless in this run, as a clause.
    pub fn why_renewed(&self) -> Option<&str> {
        self.pool.why_renewed()
    }

    /// For when the app has been scanned, after which Metro is seldom asked.
    pub fn rest(&self) {
        self.pool.rest();
    }
}

impl CustomResolver for NodeMetro {
    fn identity(&self) -> Digest {
        *self.identity.get_or_init(|| self.pool.identity())
    }

    fn run(&self, options: &Options, attempts: &[&Attempt]) -> Result<Vec<Outcome>, String> {
        let (app, options) = (self.app.clone(), options.clone());
        let attempts = attempts.iter().copied().cloned().collect();
        self.pool
            .ask_afresh(&ResolveWithMetro { app, options, attempts })
            .map_err(|it| it.to_string())
    }
}

impl AppMetro for NodeMetro {
    fn compile(&self, name: &str, source: &str, platform: &str) -> Result<Preprocessed, String> {
        let (app, file) = (self.app.clone(), paths::absolute(&self.root, name));
        let request =
            TransformWithMetro { app, file, source: source.into(), platform: platform.into() };
        self.pool.ask(&request).map_err(|error| error.to_string())
    }
}
