//! What each engine lacks and gets wrong, and the hint for a test that fails on it.

mod hints;
mod legacy;
mod v1;

pub use hints::explain;

use crate::{engine::EngineKind, release::Release};

pub struct Gaps {
    pub missing: &'static [Missing],
    pub wrong: &'static [Wrong],
}

pub struct Missing {
    /// A path from the global object.
    pub name: &'static str,
    /// The oldest release of this engine that is known to have it.
    pub added_in: Option<&'static str>,
}

/// A wrong answer of the bare desktop VM, which Argus corrects.
pub struct Wrong {
    pub expression: &'static str,
    pub right_answer: &'static str,
}

const fn never(name: &'static str) -> Missing {
    Missing { name, added_in: None }
}

const fn until(release: &'static str, name: &'static str) -> Missing {
    Missing { name, added_in: Some(release) }
}

impl Gaps {
    pub fn of(engine: EngineKind) -> &'static Self {
        match engine {
            EngineKind::Legacy => &legacy::GAPS,
            EngineKind::V1 => &v1::GAPS,
        }
    }

    pub fn missing_in(&self, release: &Release) -> impl Iterator<Item = &'static str> + use<> {
        let rank = release.rank();
        let is_missing = move |row: &&Missing| {
            row.added_in.is_none_or(|added_in| rank < Release::new(added_in).rank())
        };
        self.missing.iter().filter(is_missing).map(|row| row.name)
    }
}
