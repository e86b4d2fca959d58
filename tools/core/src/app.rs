//! What tests must know of the app: what Metro bundles, what it refuses, and what start-up installs.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::names;

/// The default is that of a project with no entry file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct App {
    pub entries: BTreeSet<String>,
    /// Every module that an entry reaches.
    pub modules: BTreeSet<String>,
    pub device: Device,
}

impl App {
    /// The same app, where its modules have other names. Argus's own keep theirs.
    #[must_use]
    pub fn renamed(mut self, new_name: impl Fn(&str) -> String) -> Self {
        let rename = |name: String| {
            if name.is_empty() || names::is_internal(&name) { name } else { new_name(&name) }
        };
        self.entries = self.entries.into_iter().map(rename).collect();
        self.modules = self.modules.into_iter().map(rename).collect();
        let refusals = self.device.refusals.into_iter();
        self.device.refusals = refusals.map(|(name, message)| (rename(name), message)).collect();
        for Install { installer, origin, .. } in &mut self.device.installs {
            let others = match origin {
                Origin::Export(module, _) => std::slice::from_mut(module),
                Origin::Installer(modules) => modules.as_mut_slice(),
                Origin::Primitive(_) | Origin::Node(_) => &mut [],
            };
            for name in others.iter_mut().chain([installer]) {
                *name = rename(std::mem::take(name));
            }
        }
        self
    }
}

/// What every test's VM is told of the app.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Device {
    /// What each module that cannot ship throws when it is loaded.
    pub refusals: BTreeMap<String, Vec<Refusal>>,
    /// In the order of start-up.
    pub installs: Vec<Install>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    pub message: String,
    /// The import that is at fault. A test that mocks it has said what it means.
    pub specifier: Option<String>,
}

/// A global, or a member of a built-in, that Node has and that the app installs for itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Install {
    /// From the global object: `Buffer`, `Intl.PluralRules`.
    pub path: String,
    /// The module that was running. Empty for a name in the `polyfills` setting.
    pub installer: String,
    /// For one that comes after start-up, the import that brings it.
    pub after_import: Option<String>,
    pub origin: Origin,
    /// Whether the installer's package, or the value's, uses native code.
    pub may_need_native: bool,
}

/// Where a test gets the value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    /// A module's `exports`, or this one of them.
    Export(String, Option<String>),
    /// The installer makes it. Then these modules of its package add their data.
    Installer(Vec<String>),
    /// As JSON.
    Primitive(String),
    /// Node's stands in. If any members are named, it has only those.
    Node(Vec<String>),
}

impl Install {
    /// For a name in the `polyfills` setting.
    pub fn declared(path: &str) -> Self {
        Self {
            path: path.into(),
            installer: String::new(),
            after_import: None,
            origin: Origin::Node(Vec::new()),
            may_need_native: false,
        }
    }
}

/// What the VM that runs the app's start-up is to load, in order.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StartUpPlan {
    pub modules: Vec<String>,
    /// The specifier and the module of each package that the app imports only for its effect.
    pub later: Vec<(String, String)>,
    /// The names of the packages that have code for iOS or Android.
    pub native_packages: BTreeSet<String>,
}

/// What that VM saw.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StartUpRecord {
    pub installs: Vec<Install>,
    /// Each is also a failed test of the run, in the same order.
    pub crashes: Vec<Crash>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Crash {
    /// The modules that were loading, the one that threw last.
    pub chain: Vec<String>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    /// The global or the function of this name does not exist. A function's name is not known.
    Missing(String),
    /// It may come from the made-up answers of native code, so a device may not have it.
    NativeCode,
    Other,
}
