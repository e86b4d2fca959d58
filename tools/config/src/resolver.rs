//! Jest's `resolver`, which runs in Node.

use std::{path::Path, sync::OnceLock};

use argus_core::{
    digest::Digest,
    ports::{
        ToolInputs,
        resolver::{Attempt, CustomResolver, Options, Outcome},
    },
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{ConfigError, node::Host, paths::Portable, reader::Reader};

pub struct JestResolver {
    /// A portable specifier.
    pub(crate) name: String,
    /// Tells Node where the resolver is.
    subject: Value,
    host: Host,
    /// It is checked once for each load of the config.
    identity: OnceLock<Digest>,
    /// Works out the portable rules. It is kept apart, so that runs do not check all that it lists.
    lister: Host,
}

/// As much of a resolver as a portable config can hold.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rules {
    pub(crate) ignore_exports_of: Vec<String>,
    pub(crate) plain_modules: Vec<String>,
    #[serde(rename = "hasOtherRules")]
    does_more: bool,
}

impl Rules {
    /// A resolver that was seen to do nothing must do something that was not seen.
    pub(crate) fn are_complete(&self) -> bool {
        !self.does_more && self.ignore_exports_of.len() + self.plain_modules.len() > 0
    }
}

impl JestResolver {
    /// `written` is the option's value, in the config of the project in `folder`.
    pub(crate) fn load(reader: &Reader, written: &str, folder: &Path) -> Result<Self, ConfigError> {
        let name = Portable(folder).specifier(written);
        let resolver = Self {
            subject: json!({ "rootDir": folder.to_str(), "module": Portable(folder).for_node(&name) }),
            host: Host::new(&reader.store, folder, &format!("resolver {name}"), &reader.env),
            lister: Host::new(&reader.store, folder, &format!("rules of {name}"), &reader.env),
            identity: OnceLock::new(),
            name,
        };
        match resolver.host.ask(&resolver.question("checkResolver")) {
            Ok(_) => Ok(resolver),
            Err(error) => Err(ConfigError::Evaluation {
                subject: format!("the `resolver` {}", resolver.name),
                reason: error.to_string(),
            }),
        }
    }

    /// What its answers so far rest on.
    pub fn inputs(&self) -> ToolInputs {
        self.host.inputs().paths()
    }

    /// This lists the files of every dependency, so only `--showConfig` asks for it.
    pub(crate) fn rules(&self) -> Option<Rules> {
        serde_json::from_value(self.lister.ask(&self.question("resolverRules")).ok()?).ok()
    }

    fn question(&self, kind: &str) -> Value {
        let mut question = self.subject.clone();
        question["ask"] = kind.into();
        question
    }
}

impl CustomResolver for JestResolver {
    fn identity(&self) -> Digest {
        *self.identity.get_or_init(|| self.host.identity())
    }

    fn run(&self, options: &Options, attempts: &[&Attempt]) -> Result<Vec<Outcome>, String> {
        let mut question = self.question("runResolver");
        question["options"] = json!(options);
        question["attempts"] = json!(attempts);
        // The bundler keeps the outcomes one by one, since no two runs make the same batches.
        let answer = self.host.ask_afresh(&question).map_err(|error| error.to_string())?;
        serde_json::from_value(answer).map_err(|error| error.to_string())
    }
}
