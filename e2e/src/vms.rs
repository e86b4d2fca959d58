//! The real VMs that the tests run on.

use std::{env, path::PathBuf, sync::LazyLock};

use argus_core::engine::EngineKind;
use argus_provision::{ChainArgs, provision};

use crate::{repository, tool_cache};

pub struct TestVm {
    /// `legacy` or `v1`.
    pub engine: &'static str,
    pub path: PathBuf,
}

/// Legacy Hermes first, fetched if need be, then V1 when `scripts/build-v1` has built it.
/// `TEST_HERMES_LEGACY` and `TEST_HERMES_V1` name other builds to try in their place.
pub fn vms() -> &'static [TestVm] {
    static VMS: LazyLock<Vec<TestVm>> = LazyLock::new(|| {
        let args = ChainArgs { engine: Some(EngineKind::Legacy), ..ChainArgs::default() };
        let legacy = provision(&args, repository()).unwrap_or_else(|error| panic!("{error}"));
        let path = |variable, default| env::var_os(variable).map_or(default, PathBuf::from);
        let legacy = TestVm { engine: "legacy", path: path("TEST_HERMES_LEGACY", legacy.vm.path) };
        let v1 =
            TestVm { engine: "v1", path: path("TEST_HERMES_V1", tool_cache().join("v1/hermes")) };
        [legacy].into_iter().chain(v1.path.exists().then_some(v1)).collect()
    });
    &VMS
}
