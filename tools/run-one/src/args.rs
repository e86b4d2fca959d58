//! The flags that every way of running a file shares.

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

    /// The seed for --randomize and `jest.getSeed()`
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<i32>,
}

impl RunArgs {
    pub fn options(&self) -> RunOptions {
        RunOptions {
            test_name_pattern: self.test_name_pattern.clone(),
            randomize: self.randomize,
            seed: self.seed.unwrap_or_default(),
            ..RunOptions::default()
        }
    }

    pub fn limits(&self) -> Limits {
        Limits::new(self.timeout, self.memory_limit)
    }
}
