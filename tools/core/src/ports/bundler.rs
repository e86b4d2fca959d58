use std::collections::BTreeMap;

use serde::Serialize;

use super::Answerer;
use crate::{
    engine::Vm,
    program::{Layout, MappedModule, Prelude, TestBundle},
};

/// Turns a project's test files into something that a VM can run.
pub trait Bundler {
    type Error;

    fn link<'a>(
        &'a self,
        tests: &[String],
        vm: &'a Vm,
        build: Build,
    ) -> Result<Box<dyn LinkedSuite + 'a>, Self::Error>;
}

/// How to compile a suite.
#[derive(Clone, Copy, Serialize)]
pub struct Build {
    pub layout: Layout,
    /// Optimise everything, as for a shipped app.
    pub is_release: bool,
    /// Leave the project's own modules to the VM, which compiles them with what a debugger needs.
    pub is_debugged: bool,
}

/// One compiled prelude, and a bundle for each test file that was linked against it.
pub trait LinkedSuite: Answerer + SourceMaps {
    fn prelude(&self) -> Prelude<'_>;

    /// Never fails: a module that is missing or does not compile throws when it is required.
    fn bundle(&self, test: &str) -> TestBundle;

    /// Keeps how many files of this run used each piece, by its name.
    fn count_piece_uses(&self, uses: &BTreeMap<String, u32>);

    /// Optimises the packages that earlier runs used most, for later runs, until `is_stopped`.
    fn optimise_pieces(&self, is_stopped: &(dyn Fn() -> bool + Sync));
}

/// The map of a prelude. It is large and only a failure needs it, so adapters load it late.
pub trait SourceMaps: Sync {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule>;
}
