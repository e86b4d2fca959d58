//! What each engine lacks, and the hint for a test that fails on it.

mod hints;
mod legacy;
mod members;
mod missing;
mod v1;

pub use hints::explain;
pub(crate) use members::missing_member;
pub use missing::Missing;

use std::sync::LazyLock;

use crate::{engine::EngineKind, release::Release};

/// Whether a built-in has a method of this name that some app's Hermes lacks.
pub fn is_late_method(name: &str) -> bool {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let paths = Gaps::of(EngineKind::Legacy).missing_in(&Release::new(legacy::RN_0_72));
        paths.filter_map(|path| Some(path.rsplit_once('.')?.1)).collect()
    });
    NAMES.contains(&name)
}

pub struct Gaps {
    pub missing: &'static [Missing],
}

impl Gaps {
    pub fn of(engine: EngineKind) -> Self {
        match engine {
            EngineKind::Legacy => Self { missing: legacy::MISSING },
            EngineKind::V1 => Self { missing: v1::MISSING },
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
