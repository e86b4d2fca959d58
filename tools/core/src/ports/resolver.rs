//! Jest's custom `resolver` or Metro's `resolveRequest`, which runs in Node while the bundler answers
//! its calls of the default one. So the bundler sees every file that those calls look at.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Preprocessed;
use crate::digest::Digest;

pub trait CustomResolver: Send + Sync {
    /// Changes whenever the outcome of any attempt may change.
    fn identity(&self) -> Digest;

    /// False if it is known to leave this request to the default resolver.
    fn may_change(&self, _request: &str) -> bool {
        true
    }

    /// Runs the resolver once for each attempt, with these options from Jest.
    fn run(&self, options: &Options, attempts: &[&Attempt]) -> Result<Vec<Outcome>, String>;
}

/// One request, with the replies to the calls that the resolver is known to make for it.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Attempt {
    /// The first is the request itself, with Jest's options unchanged.
    pub calls: Vec<(Call, Reply)>,
}

/// A call of `defaultResolver`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Call {
    pub request: String,
    /// For Metro, the importer itself.
    pub basedir: String,
    /// Only those that differ from what the resolver was given.
    pub options: Options,
}

/// The options of `defaultResolver`, under Jest's names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Options {
    pub extensions: Option<Vec<String>>,
    pub conditions: Option<Vec<String>>,
    pub module_directory: Option<Vec<String>>,
    pub paths: Option<Vec<String>>,
    pub main_fields: Option<Vec<String>>,
    pub alias_fields: Option<Vec<String>>,
    pub extension_alias: Option<BTreeMap<String, Vec<String>>>,
    /// What `packageFilter` does: by the path of a manifest, a JSON object of the changed fields.
    pub manifest_changes: Option<BTreeMap<String, String>>,
    /// Only Metro has these three.
    pub platform: Option<String>,
    pub is_import: Option<bool>,
    pub reads_exports: Option<bool>,
    /// The names of the options that the bundler does not have.
    pub unsupported: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Reply {
    /// The real path, or `None` for a call that must throw.
    pub file: Option<String>,
    /// The `package.json` files that a `packageFilter` gets to see.
    pub manifests: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    /// The resolver made a call that the attempt has no reply to.
    Needs(Box<Call>),
    /// It found what the first call did, or failed as that did.
    AsDefault,
    Found(String),
    Failed(String),
}

/// An app's own Metro, in Node. As a resolver it is the config's `resolveRequest`.
pub trait AppMetro: CustomResolver {
    /// What Metro's Babel makes of a file in a release build. Its imports stay as they are.
    fn compile(&self, name: &str, source: &str, platform: &str) -> Result<Preprocessed, String>;
}
