//! The flags that every way of running a file shares.

use std::{
    hash::{BuildHasher, RandomState},
    num::NonZeroU32,
};

use argus_core::options::{Limits, RunOptions};

/// The VM needs about half of this to start.
const MIN_MEMORY_MIB: u64 = 64;
const MAX_MEMORY_MIB: u64 = 1 << 20;

#[derive(Clone, Debug, clap::Args)]
pub struct RunArgs {
    /// Run only the tests whose full name matches this regular expression
    #[arg(short, long = "testNamePattern", alias = "test-name-pattern", value_name = "REGEX")]
    pub test_name_pattern: Option<String>,

    /// Wall-clock limit for one file [default: 5 minutes for each test, and 30 in all]
    #[arg(
        long,
        value_name = "MS",
        value_parser = clap::value_parser!(u64).range(1..=u64::from(u32::MAX)),
    )]
    pub timeout: Option<u64>,

    /// Memory limit for one file's VM
    #[arg(
        long,
        value_name = "MIB",
        default_value_t = Limits::DEFAULT_MEMORY_MIB,
        value_parser = clap::value_parser!(u64).range(MIN_MEMORY_MIB..=MAX_MEMORY_MIB),
    )]
    pub memory_limit: u64,

    /// Shuffle the tests of each file
    #[arg(long)]
    pub randomize: bool,

    /// The seed for random numbers, --randomize and `jest.getSeed()` [default: a random one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i32>,

    #[command(flatten)]
    pub trials: TrialArgs,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct TrialArgs {
    /// Run each file this many times with different seeds, and report what did not always pass
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = count_of_runs)]
    pub repeat: Option<NonZeroU32>,

    /// Also run each test alone, and name the earlier tests that change its verdict
    #[arg(long)]
    pub isolate_tests: bool,
}

impl TrialArgs {
    pub const NOT_UNDER_JEST: &str =
        "--repeat and --isolate-tests need Hermes, so they do nothing for a file that needs Node";

    pub fn runs(self) -> u32 {
        self.repeat.map_or(1, NonZeroU32::get)
    }

    pub fn are_wanted(self) -> bool {
        self.repeat.is_some() || self.isolate_tests
    }

    /// For the summary of a run.
    pub fn describe(self) -> Option<String> {
        let repeats = (self.runs() > 1).then(|| format!("each file {} times", self.runs()));
        let isolation = self.isolate_tests.then(|| "each test alone".to_owned());
        let parts: Vec<_> = repeats.into_iter().chain(isolation).collect();
        (!parts.is_empty()).then(|| format!("{}, on Hermes", parts.join(" and ")))
    }
}

fn count_of_runs(text: &str) -> Result<NonZeroU32, &'static str> {
    text.parse().map_err(|_| "expected a whole number of runs, 1 or more")
}

pub fn random_seed() -> i32 {
    let [a, b, c, d, ..] = RandomState::new().hash_one(()).to_le_bytes();
    i32::from_le_bytes([a, b, c, d])
}

impl RunArgs {
    pub fn options(&self) -> RunOptions {
        RunOptions {
            test_name_pattern: self.test_name_pattern.clone(),
            randomize: self.randomize,
            seed: self.seed.unwrap_or_else(random_seed),
            ..RunOptions::default()
        }
    }

    pub fn limits(&self) -> Limits {
        Limits::new(self.timeout, self.memory_limit)
    }
}
