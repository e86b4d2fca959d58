//! What a link could not see. The link does not know the rest of the workspace, so that a new file
//! elsewhere does not run it again. `check` does, and holds these against it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Gaps {
    /// The files, folders and packages that an import looked for and did not find.
    pub(super) missed: BTreeSet<String>,
    /// All the manual mocks of packages that it found.
    pub(super) mocks: Vec<String>,
    /// The modules that need Node to compile, in a suite that has none.
    pub(super) without_node: BTreeSet<String>,
}
