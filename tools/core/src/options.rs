//! The choices for one run of one file. None of them changes its bundle.

use std::time::Duration;

use serde::Serialize;
use ts_rs::TS;

use crate::snapshot::UpdateMode;

/// What the framework is told.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct RunOptions {
    /// A JavaScript regular expression for full test names, matched without case as in Jest.
    pub test_name_pattern: Option<String>,
    pub update_snapshots: UpdateMode,
    /// Shuffle the tests with `seed`.
    pub randomize: bool,
    /// What `jest.getSeed()` returns, and where random numbers come from.
    pub seed: i32,
    /// Run only the tests at these places in the report.
    pub only: Option<Vec<usize>>,
    /// Run only this share of the file's tests.
    pub shard: Option<Shard>,
    /// Skip the rest of the file after its first failure.
    pub fail_fast: bool,
    /// Find out where each test is defined, at the cost of a stack trace for each.
    pub test_locations: bool,
    /// Note how long each module takes to load.
    pub time_imports: bool,
}

/// The options that a VM asks for, since they differ between the children of one parent.
#[derive(Serialize, TS)]
pub struct Turn {
    pub seed: i32,
    pub only: Option<Vec<usize>>,
}

impl RunOptions {
    /// Packages draw numbers while the setup files load them. This many neighbouring seeds give
    /// them the same ones, so that the runs of `--repeat` can be forked from one parent.
    const SEEDS_PER_PARENT: i32 = 128;

    pub fn turn(&self) -> Turn {
        Turn { seed: self.seed, only: self.only.clone() }
    }

    /// What a VM is told at its start.
    #[must_use]
    pub fn before_turn(&self) -> Self {
        Self { seed: self.seed.div_euclid(Self::SEEDS_PER_PARENT), only: None, ..self.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Shard {
    /// From 0.
    pub index: u32,
    pub total: u32,
}

/// What Argus enforces on the VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// For the whole file.
    pub wall_clock: Duration,
    /// For each step that the VM announces: a test, a hook, or the loading of a file.
    pub one_step: Duration,
    pub memory_bytes: u64,
}

impl Limits {
    pub const DEFAULT_MEMORY_MIB: u64 = 2048;

    /// Hermes interprets, so a test that derives a key in JavaScript can take a minute, and more on
    /// a busy machine. A file that is stuck is still stopped far sooner than a long one.
    pub const DEFAULT: Self = Self {
        wall_clock: Duration::from_mins(30),
        one_step: Duration::from_mins(5),
        memory_bytes: Self::DEFAULT_MEMORY_MIB << 20,
    };

    /// A timeout that the user gives is for the whole file, and is then the only limit of time.
    pub fn new(timeout_ms: Option<u64>, memory_mib: u64) -> Self {
        let limits = Self { memory_bytes: memory_mib.saturating_mul(1 << 20), ..Self::DEFAULT };
        timeout_ms.map_or(limits, |timeout| limits.with_timeout(Duration::from_millis(timeout)))
    }

    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { wall_clock: timeout, one_step: timeout, ..self }
    }
}
