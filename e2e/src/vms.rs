//! The real VMs that the tests run on.

use std::{path::PathBuf, sync::LazyLock};

use crate::tool_cache;

pub struct TestVm {
    /// `legacy` or `v1`.
    pub engine: &'static str,
    pub path: PathBuf,
}

/// Legacy Hermes first, then V1 when it has been built.
pub fn vms() -> &'static [TestVm] {
    static VMS: LazyLock<Vec<TestVm>> = LazyLock::new(|| {
        let vm = |engine| TestVm { engine, path: tool_cache().join(engine).join("hermes") };
        [vm("legacy")].into_iter().chain(Some(vm("v1")).filter(|vm| vm.path.exists())).collect()
    });
    &VMS
}
