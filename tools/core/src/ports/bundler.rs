use crate::{
    digest::Digest,
    program::{MappedModule, TestBundle},
};

/// Links the test files of a suite against one prelude.
pub trait Bundler: Sync {
    /// Never fails: a module that is missing or does not compile throws when it is required.
    fn bundle(&self, test: &str) -> TestBundle;
}

/// The map of a prelude. It is large and only a failure needs it, so adapters load it late.
pub trait SourceMaps: Sync {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule>;
}

/// A transform that only the project's own tools can do, run before ours.
pub trait Preprocessor: Send + Sync {
    /// Changes whenever the output for any source may change.
    fn identity(&self) -> Digest;

    /// `None` when the file needs nothing of this preprocessor.
    fn preprocess(&self, name: &str, source: &str) -> Option<Result<Preprocessed, String>>;
}

pub struct Preprocessed {
    pub code: String,
    /// A source map from `code` to the original, as JSON.
    pub map: Option<String>,
}
