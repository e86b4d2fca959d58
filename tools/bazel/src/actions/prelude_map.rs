//! The file that `--map-output` names. It maps stack frames, and lets `answer` and other suites
//! go on linking.

use std::collections::BTreeMap;

use argus_bundle::PreludeIndex;
use argus_config::{Detours, Plan};
use argus_core::{config::ProjectConfig, engine::EngineKind, format::Format, program::Sources};
use serde::{Deserialize, Serialize};

use super::trees::TreeArgs;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct PreludeMap {
    /// All that run-one reads.
    #[serde(flatten)]
    pub(super) sources: Sources,
    pub(super) index: PreludeIndex,
    pub(super) config: ProjectConfig,
    pub(super) plan: Option<Plan>,
    pub(super) detours: Detours,
    /// The variables that the plan's tools see.
    pub(super) env: BTreeMap<String, String>,
    /// The manual mocks of packages. A running test has only those that its bundle carries.
    pub(super) mocks: Vec<String>,
    pub(super) engine: EngineKind,
    pub(super) coverage: bool,
    /// As they were given to `link`, for a caller that tells `answer` nothing else.
    pub(super) tree_args: TreeArgs,
}

impl Format for PreludeMap {
    const NAME: &'static str = Sources::NAME;
    const VERSION: u32 = Sources::VERSION;
}
