//! What a worker remembers of a target's last link, so that an edit resolves no package's imports again.

use std::collections::{BTreeMap, BTreeSet};

use argus_bundle::{Remembered, Server};
use argus_core::{digest::Digest, names};
use serde::{Deserialize, Serialize};

use crate::declared_tree::{ActionInputs, DeclaredTree};

#[derive(Serialize, Deserialize)]
pub(super) struct LastLink {
    pub(super) shape: Digest,
    pub(super) own_imports: Digest,
    /// With the same shape and the same imports, a link from scratch misses just these.
    pub(super) missed: BTreeSet<String>,
    /// The packages' modules that Node was not asked about.
    pub(super) remembered: Remembered,
}

/// Of every input but the text of the project's own code. Manifests steer resolution, so JSON counts.
pub(super) fn shape_of(
    tree: &DeclaredTree,
    action: &ActionInputs,
    flags: &impl Serialize,
) -> Digest {
    let code: BTreeSet<_> = tree
        .file_paths()
        .filter(|(name, _)| names::is_first_party(name) && names::is_code(name))
        .map(|it| it.1)
        .collect();
    let inputs: BTreeMap<_, _> =
        action.digests.iter().filter(|(path, _)| !code.contains(path)).collect();
    Digest::of_json(&(inputs, flags))
}

/// They decide which of the packages' modules are reached.
pub(super) fn own_imports(server: &Server<'_>) -> Digest {
    let compiled = server.definitions.current();
    let compiled: BTreeMap<_, _> = compiled.iter().map(|it| (&it.name, &it.linkage)).collect();
    let modules = server.scan.modules().chain(compiled);
    let own = modules.filter(|(name, _)| names::is_first_party(name));
    Digest::of_json(&own.map(|(name, linkage)| (name, &linkage.links)).collect::<Vec<_>>())
}
