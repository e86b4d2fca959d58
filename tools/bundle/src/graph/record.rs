//! What is known of one module without its code, and is remembered between runs.

use std::sync::{Arc, OnceLock};

use argus_core::digest::Digest;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{links::Link, load::Code, roles::Role};

#[derive(Clone, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Record {
    /// Of the file. `None` when the code does not follow from the file alone.
    pub(crate) content: Option<Digest>,
    /// Names the code in the store.
    pub(crate) key: Digest,
    pub(crate) code_bytes: usize,
    pub(crate) is_instrumented: bool,
    /// Whether one of the project's tools compiled it.
    pub(crate) is_from_node: bool,
    pub(crate) uses_node_globals: bool,
    /// Those of Node's globals that it assigns to the global object.
    pub(crate) assigned_globals: Vec<String>,
    /// Whether it computes a specifier or imports the file system, and so may ask the host.
    pub(crate) may_ask: bool,
    pub(crate) role: Role,
    pub(crate) links: Vec<Link>,
    /// Changes with the module's name, its code, its role and where its links lead.
    pub(crate) own_digest: Digest,
    /// Whether this only stands for a module that an earlier action has linked.
    pub(crate) is_linked_already: bool,
    #[serde(skip)]
    pub(crate) code: OnceLock<Arc<Code>>,
}

pub(crate) type Records = FxHashMap<String, Record>;

impl Record {
    pub(crate) fn linked_already(name: &str) -> Self {
        Self {
            content: None,
            key: Digest::default(),
            code_bytes: 0,
            is_instrumented: false,
            is_from_node: false,
            uses_node_globals: false,
            assigned_globals: Vec::new(),
            may_ask: false,
            role: Role::ByImporter,
            links: Vec::new(),
            own_digest: Digest::of(name),
            is_linked_already: true,
            code: OnceLock::new(),
        }
    }
}

pub(super) fn own_digest(name: &str, key: Digest, role: Role, links: &[Link]) -> Digest {
    let mut digest = Digest::builder();
    digest.part(name).part(key).part([role as u8]);
    for link in links {
        let (Ok(target) | Err(target)) = &link.target;
        digest.part(&link.specifier).part(target).part(link.mock.as_deref().unwrap_or(""));
    }
    digest.finish()
}
