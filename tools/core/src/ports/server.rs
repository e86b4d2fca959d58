use std::sync::Arc;

use crate::{
    program::MappedModule,
    question::{Answer, Question},
};

/// Answers the questions of one run of one test file.
pub trait Session {
    /// The answers that the file is sure to need, or likely to. They only spare the VM a wait.
    fn foresee(&mut self) -> Result<Vec<Arc<Answer>>, ServeError>;

    fn answer(&mut self, question: &Question) -> Result<Served, ServeError>;

    /// For a package or a helper that counts as the app, a module of the app that leads to it.
    fn app_importer(&self, module: &str) -> Option<String>;

    /// The text of a module that counts as the app, where it is at hand.
    fn app_source(&self, module: &str) -> Option<String>;
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Served {
    pub answer: Arc<Answer>,
    /// Answers to the questions that are sure to follow.
    pub ahead: Vec<Arc<Answer>>,
    /// Whether a write may have changed what a module or a specifier means.
    pub outdates_earlier: bool,
}

impl From<Answer> for Served {
    fn from(answer: Answer) -> Self {
        Self { answer: Arc::new(answer), ahead: Vec::new(), outdates_earlier: false }
    }
}

/// A module that is missing or does not compile is no error: it throws when it is required.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    #[error("the run was interrupted")]
    Cancelled,
    #[error("{0}")]
    Failed(String),
}

/// Where the code that a VM was given came from.
pub trait SourceMaps: Sync {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule>;

    /// The source of a piece that the VM compiles itself.
    fn text_of(&self, piece: &str) -> Option<String>;
}
