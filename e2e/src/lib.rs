//! Drives the built binaries over the projects in `fixtures/`, on real Hermes and real Bazel.

pub mod bazel;
mod jest;
mod packages;
mod project;
mod react_native;
mod run;
mod verdicts;
mod vms;
mod wait;

use std::path::{Path, PathBuf};

pub use project::Project;
pub use react_native::react_native_package;
pub use run::Run;
pub use verdicts::check_verdicts;
pub use vms::{TestVm, hosts, vms};
pub use wait::eventually;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("e2e is in the repository")
}

/// One of the workspace's binaries, from the build that holds this test.
pub fn binary(name: &str) -> PathBuf {
    let test = std::env::current_exe().expect("the test has a path");
    let path = test.ancestors().nth(2).expect("tests are in target/*/deps").join(name);
    assert!(path.exists(), "{} is missing: build the workspace first", path.display());
    path
}

/// `.ci/run` sets this variable. No test may then do less than it can.
fn is_complete_run() -> bool {
    std::env::var_os("TEST_EVERYTHING").is_some()
}

/// Holds what is slow to download or build, outside the checkout.
pub fn tool_cache() -> PathBuf {
    let base = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
    base.unwrap_or_else(|| std::env::home_dir().expect("HOME is set").join(".cache"))
        .join("argus-dev")
}
