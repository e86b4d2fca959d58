//! The command line. A flag that Jest has keeps Jest's name.

mod foreign;
mod overrides;
mod replay;
mod spelling;
pub(crate) mod values;

use std::{ffi::OsString, num::NonZeroU64, path::PathBuf};

use argus_aggregate::ReportArgs;
use argus_config::Platform;
use argus_core::options::Shard;
use argus_provision::{ChainArgs, ProvisionArgs};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, value_parser};

use self::{overrides::Overrides, values::Workers};
use crate::{error::Error, output};

/// Runs a React Native project's Jest tests on Hermes.
#[derive(Parser)]
#[command(
    name = "argus",
    version,
    args_override_self = true,
    args_conflicts_with_subcommands = true,
    disable_help_subcommand = true,
    max_term_width = 100,
    after_help = "Exit codes: 0 all passed, 1 a test failed, 2 no verdict or a usage error."
)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) suite: SuiteArgs,
    #[command(flatten, next_help_heading = "Modes")]
    pub(crate) mode: ModeArgs,
    #[command(flatten, next_help_heading = "Reports")]
    pub(crate) report: ReportArgs,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the tests under the project's Jest and on Hermes, and list the verdicts that differ
    Compare(Box<CompareArgs>),
    /// Check that Metro can bundle the app and that it starts on Hermes. It needs no test
    Check(Box<CheckArgs>),
    /// Set this project up for Argus
    Init(InitArgs),
    /// Update the BUILD files and the saved config from the imports
    Sync(Box<SyncArgs>),
    /// Fetch, build or pack a Hermes VM
    Provision(ProvisionArgs),
    /// Show which VM the app ships, which tests will run on Hermes, and what keeps the others off
    Doctor(Box<SuiteArgs>),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct CheckArgs {
    /// Print the result as JSON, in Jest's format. Each module of the app is a test
    #[arg(long)]
    pub(crate) json: bool,
    /// Write that JSON to this file
    #[arg(long = "outputFile", value_name = "FILE")]
    pub(crate) output_file: Option<PathBuf>,
    /// Write a JUnit report to this file
    #[arg(long, value_name = "FILE")]
    pub(crate) junit: Option<PathBuf>,
    /// The limit for start-up on one platform, in milliseconds [default: 5 minutes for each module]
    #[arg(long, value_name = "MS")]
    pub(crate) timeout: Option<u64>,
    /// List every module
    #[arg(long)]
    pub(crate) verbose: bool,
    #[command(flatten)]
    pub(crate) project: ProjectArgs,
    #[command(flatten)]
    pub(crate) chain: ChainArgs,
}

#[derive(Args)]
pub(crate) struct CompareArgs {
    /// Read this report of `jest --json` instead of running Jest
    #[arg(long = "jestReport", value_name = "FILE")]
    pub(crate) jest_report: Option<PathBuf>,
    /// Add the files that differ to `nodeTests`, so that they run under Jest
    #[arg(long)]
    pub(crate) adopt: bool,
    /// Print the differences as JSON
    #[arg(long)]
    pub(crate) json: bool,
    #[command(flatten)]
    pub(crate) suite: SuiteArgs,
}

#[derive(Args)]
pub(crate) struct InitArgs {
    /// Write the files that run the tests under Bazel
    #[arg(long)]
    pub(crate) bazel: bool,
    /// The checkout of Argus that holds the rules [default: the released rules, or the checkout this binary was built from]
    #[arg(long, value_name = "DIR", requires = "bazel")]
    pub(crate) rules: Option<PathBuf>,
    /// Add a launch configuration that debugs the open test file in VS Code
    #[arg(long, conflicts_with = "bazel")]
    pub(crate) vscode: bool,
}

#[derive(Args)]
pub(crate) struct SyncArgs {
    /// Write nothing, and exit 1 if anything is out of date
    #[arg(long)]
    pub(crate) check: bool,
    #[command(flatten)]
    pub(crate) project: ProjectArgs,
}

/// Which tests to run, and how.
#[derive(Args, Clone)]
pub(crate) struct SuiteArgs {
    #[command(flatten, next_help_heading = "Selection")]
    pub(crate) select: SelectArgs,
    #[command(flatten, next_help_heading = "Running")]
    pub(crate) run: RunArgs,
    #[command(flatten, next_help_heading = "Config and cache")]
    pub(crate) project: ProjectArgs,
    #[command(flatten)]
    pub(crate) chain: ChainArgs,
    /// Those of the given flags that a command must have to repeat a failure.
    #[arg(skip)]
    pub(crate) replayed: Vec<String>,
}

#[derive(Args, Clone)]
#[expect(clippy::struct_excessive_bools, reason = "these are Jest's own switches")]
pub(crate) struct SelectArgs {
    /// Files, folders, globs or regular expressions for the paths of test files
    #[arg(help_heading = None)]
    pub(crate) patterns: Vec<String>,
    /// More patterns
    #[arg(long = "testPathPatterns", alias = "testPathPattern", value_name = "PATTERN", num_args = 1..)]
    pub(crate) more_patterns: Vec<String>,
    /// Run only the tests whose full name matches
    #[arg(short = 't', long = "testNamePattern", value_name = "REGEX", value_parser = values::pattern)]
    pub(crate) name_pattern: Option<String>,
    /// Take the patterns as the exact paths of test files
    #[arg(long = "runTestsByPath", requires = "patterns")]
    pub(crate) by_path: bool,
    /// Take the patterns as source files, and run the tests that import them
    #[arg(long = "findRelatedTests", requires = "patterns", conflicts_with = "by_path")]
    pub(crate) related: bool,
    /// Run the tests that uncommitted changes affect
    #[arg(short = 'o', long = "onlyChanged")]
    pub(crate) only_changed: bool,
    /// Run the tests affected by changes since a branch or commit
    #[arg(long = "changedSince", value_name = "REVISION")]
    pub(crate) changed_since: Option<String>,
    /// Run the tests that the last commit affects
    #[arg(long = "lastCommit", conflicts_with = "changed_since")]
    pub(crate) last_commit: bool,
    /// Undo --onlyChanged, --changedSince and --lastCommit
    #[arg(long)]
    pub(crate) all: bool,
    /// Run the files that failed last time
    #[arg(short = 'f', long = "onlyFailures")]
    pub(crate) only_failures: bool,
    /// Run only the projects with these display names
    #[arg(long = "selectProjects", value_name = "NAME", num_args = 1..)]
    pub(crate) select_projects: Vec<String>,
    /// Leave out the projects with these display names
    #[arg(long = "ignoreProjects", value_name = "NAME", num_args = 1..)]
    pub(crate) ignore_projects: Vec<String>,
    /// Run one share of the files
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    pub(crate) shard: Option<Shard>,
    /// Exit 0 when no file matches
    #[arg(long = "passWithNoTests")]
    pub(crate) pass_with_no_tests: bool,
}

#[derive(Args, Clone)]
#[expect(clippy::struct_excessive_bools, reason = "these are Jest's own switches")]
pub(crate) struct RunArgs {
    /// Rewrite the snapshots that differ, and remove obsolete ones
    #[arg(short = 'u', long = "updateSnapshot")]
    pub(crate) update_snapshots: bool,
    /// Fail on a missing snapshot instead of writing it [default: on when CI is set]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    pub(crate) ci: Option<bool>,
    /// Measure coverage
    #[arg(long, alias = "collectCoverage", value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    pub(crate) coverage: Option<bool>,
    /// Run the files that have a cached pass, too
    #[arg(long)]
    pub(crate) rerun: bool,
    /// Start no more files once this many tests have failed [default: 1]
    #[arg(short, long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    pub(crate) bail: Option<u32>,
    /// How many files run at once: a number, or a percentage of the processors [default: 100%]
    #[arg(short = 'w', long, visible_alias = "maxWorkers", value_name = "N")]
    pub(crate) concurrency: Option<Workers>,
    /// Run one file at a time
    #[arg(short = 'i', long = "runInBand")]
    pub(crate) in_band: bool,
    /// The wall-clock limit for one file [default: 5 minutes for each test, and 30 in all]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=u32::MAX.into()))]
    pub(crate) timeout: Option<u64>,
    /// The memory limit for one file [default: 2048]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(64..=1 << 20))]
    pub(crate) memory_limit: Option<u64>,
    /// Shuffle the tests within each file
    #[arg(long)]
    pub(crate) randomize: bool,
    /// The seed for random numbers, --randomize and `jest.getSeed()` [default: a random one]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(crate) seed: Option<i32>,
    /// Print the seed
    #[arg(long = "showSeed")]
    pub(crate) show_seed: bool,
    #[command(flatten)]
    pub(crate) trials: argus_run_one::TrialArgs,
    /// Say why each file was selected, why it ran again, and what went to Babel or to Jest
    #[arg(long)]
    pub(crate) explain: bool,
    /// Test the shipped build: __DEV__ is false in the app's own modules, requires are inlined, and all is optimised
    #[arg(long)]
    pub(crate) release: bool,
    /// Fail a file that needs Node, instead of running it under Jest
    #[arg(long)]
    pub(crate) hermes_only: bool,
    /// Run the setup files again for each file, instead of forking from a process that has run them
    #[arg(long)]
    pub(crate) no_sharing: bool,
    /// Wait for a debugger on this port of the loopback interface, as Node does [default: 9229]
    #[arg(long, value_name = "PORT", num_args = 0..=1, require_equals = true, default_missing_value = argus_run_one::DEFAULT_PORT)]
    pub(crate) inspect_brk: Option<u16>,
    /// Write a CPU profile of each file into this folder [default: the current one]
    #[arg(long, value_name = "DIR", num_args = 0..=1, require_equals = true, default_missing_value = ".", conflicts_with = "inspect_brk")]
    pub(crate) cpu_prof: Option<PathBuf>,
    /// Show which setup files and imports take the longest to load
    #[arg(long)]
    pub(crate) import_times: bool,
}

#[derive(Args, Clone, Default)]
pub(crate) struct ProjectArgs {
    /// A config file, or config as JSON
    #[arg(short, long, value_name = "FILE")]
    pub(crate) config: Option<String>,
    /// The project's folder
    #[arg(long = "rootDir", value_name = "DIR")]
    pub(crate) root_dir: Option<PathBuf>,
    /// Which platform's files to resolve: ios or android
    #[arg(long)]
    pub(crate) platform: Option<Platform>,
    /// Compile the project's files with its whole Babel config, instead of swc
    #[arg(long)]
    pub(crate) babel: bool,
    /// Where compiled code and results are kept [default: `$ARGUS_HOME/cache`]
    #[arg(long = "cacheDirectory", env = "ARGUS_CACHE_DIRECTORY", value_name = "DIR")]
    pub(crate) cache_directory: Option<PathBuf>,
    /// The size to which the cache is trimmed [default: 1024]
    #[arg(long, env = "ARGUS_CACHE_LIMIT", value_name = "MIB")]
    pub(crate) cache_limit: Option<NonZeroU64>,
    /// Neither read nor write the cache
    #[arg(long)]
    pub(crate) no_cache: bool,
    #[command(flatten, next_help_heading = "Jest options, in place of the config's")]
    pub(crate) overrides: Overrides,
}

#[derive(Args)]
#[expect(clippy::struct_excessive_bools, reason = "these are Jest's own switches")]
pub(crate) struct ModeArgs {
    /// Keep running, and rerun the files that each change affects
    #[arg(long)]
    pub(crate) watch: bool,
    /// Keep running, and report on every file after each change
    #[arg(long = "watchAll")]
    pub(crate) watch_all: bool,
    /// Print the paths of the selected test files
    #[arg(long = "listTests")]
    pub(crate) list_tests: bool,
    /// Print the config as portable JSON
    #[arg(long = "showConfig")]
    pub(crate) show_config: bool,
    /// Empty the cache
    #[arg(long = "clearCache")]
    pub(crate) clear_cache: bool,
}

/// On `--help`, `--version` or a malformed flag, this prints and exits.
pub(crate) fn parse(words: Vec<OsString>) -> Result<Cli, Error> {
    let command = Cli::command();
    let respelled = spelling::respell(&command, words)?;
    let commands: Vec<_> = command.get_subcommands().map(|it| it.get_name().to_owned()).collect();
    let matches = command.get_matches_from(respelled.words);
    respelled.notes.iter().for_each(output::warn);
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let flags = ChainArgs::augment_args(ProjectArgs::augment_args(clap::Command::new("argus")));
    cli.suite.replayed = replay::flags_in(&RunArgs::augment_args(flags), &matches);
    if let Some(word) = cli.suite.select.patterns.first().filter(|word| commands.contains(word)) {
        output::warn(format!(
            "`{word}` comes after a flag, so it is a pattern for test files; \
             for the command, write `argus {word}` and then the flags"
        ));
    }
    Ok(cli)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelled(line: &str) -> Result<(String, usize), Error> {
        let output = spelling::respell(&Cli::command(), line.split(' ').map(Into::into).collect())?;
        Ok((output.words.join(" ".as_ref()).into_string().unwrap(), output.notes.len()))
    }

    #[test]
    fn the_flags_are_consistent() {
        Cli::command().debug_assert();
    }

    #[test]
    fn every_spelling_of_jest_is_understood() {
        for (given, expected) in [
            ("--run-in-band --test-name-pattern=a=b", "--runInBand --testNamePattern=a=b"),
            ("--max-workers 2 --memoryLimit=64", "--concurrency 2 --memory-limit=64"),
            ("--watchAll a --watchAll=false", "a"),
            ("--watch false --ci true a", "--ci=true a"),
            ("--coverage --no-coverage", "--coverage=true --coverage=false"),
            ("--no-cache --cache", ""),
            ("--cache=false", "--no-cache"),
            ("--bail 3 -b a --bail=false", "--bail=3 --bail=1 a --bail=0"),
            ("-- --run-in-band", "-- --run-in-band"),
        ] {
            assert_eq!(respelled(given).unwrap(), (expected.to_owned(), 0), "{given}");
        }
    }

    #[test]
    fn a_flag_that_argus_lacks_is_noted_or_refused() {
        let line = "--force-exit --notify-mode always --no-watchman a";
        assert_eq!(respelled(line).unwrap(), ("a".to_owned(), 2));
        assert!(respelled("--runner=./runner.js").is_err());
        assert!(respelled("--ci=maybe").is_err());
    }
}
