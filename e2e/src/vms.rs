//! The real VMs that the tests run on.

use std::{path::PathBuf, sync::LazyLock};

use argus_core::engine::EngineKind;
use argus_provision::{ChainArgs, provision};

use crate::{repository, tool_cache};

pub struct TestVm {
    /// `legacy` or `v1`.
    pub engine: &'static str,
    pub path: PathBuf,
}

/// Legacy Hermes first, fetched if need be, then V1 when `scripts/build-v1` has built it.
pub fn vms() -> &'static [TestVm] {
    static VMS: LazyLock<Vec<TestVm>> = LazyLock::new(|| {
        let args = ChainArgs { engine: Some(EngineKind::Legacy), ..ChainArgs::default() };
        let legacy = provision(&args, repository()).unwrap_or_else(|error| panic!("{error}"));
        let legacy = TestVm { engine: "legacy", path: legacy.vm.path };
        let v1 = TestVm { engine: "v1", path: tool_cache().join("v1/hermes") };
        [legacy].into_iter().chain(v1.path.exists().then_some(v1)).collect()
    });
    &VMS
}
