use crate::program::{MappedModule, TestBundle};

/// Links the test files of a suite against one prelude.
pub trait Bundler: Sync {
    /// Never fails: a module that is missing or does not compile throws when it is required.
    fn bundle(&self, test: &str) -> TestBundle;
}

/// The map of a prelude. It is large and only a failure needs it, so adapters load it late.
pub trait SourceMaps: Sync {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule>;
}
