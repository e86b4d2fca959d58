//! The flags that choose the reports.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::{Map, Value};

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reports")]
#[expect(clippy::struct_excessive_bools, reason = "these are Jest's own switches")]
pub struct ReportArgs {
    /// Print the results as JSON in Jest's shape; the readable report moves to stderr
    #[arg(long)]
    pub json: bool,
    /// Write the JSON to this file, not to stdout
    #[arg(long = "outputFile", alias = "output-file", value_name = "FILE")]
    pub output_file: Option<PathBuf>,
    /// Write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Print the readable report on stderr
    #[arg(long = "useStderr", alias = "use-stderr")]
    pub use_stderr: bool,
    /// List every test
    #[arg(long)]
    pub verbose: bool,
    /// Hide what the tests log
    #[arg(long)]
    pub silent: bool,
    /// Use colour, even when the output is not a terminal
    #[arg(long, alias = "color", overrides_with = "no_color")]
    pub colors: bool,
    /// Use no colour
    #[arg(long, alias = "no-colors", overrides_with = "colors")]
    pub no_color: bool,
    /// List the N slowest files [default: 10]
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "10")]
    pub slowest: Option<usize>,
    /// Mark failures in the source for a CI service
    #[arg(long, value_name = "SERVICE", value_enum, default_value_t)]
    pub annotations: Annotations,
    /// Where coverage reports go [default: coverage]
    #[arg(long = "coverageDirectory", alias = "coverage-directory", value_name = "DIR")]
    pub coverage_directory: Option<PathBuf>,
    /// Any of text, text-summary, text-lcov, lcov, lcovonly, html, json, json-summary, cobertura,
    /// clover and none [default: text,lcov,json]
    #[arg(
        long = "coverageReporters",
        alias = "coverage-reporters",
        value_name = "NAMES",
        value_delimiter = ','
    )]
    pub coverage_reporters: Vec<String>,
    /// Fail below these figures, such as '{"global":{"lines":80}}'
    #[arg(
        long = "coverageThreshold",
        alias = "coverage-threshold",
        value_name = "JSON",
        value_parser = |text: &str| serde_json::from_str::<Map<String, Value>>(text)
    )]
    pub coverage_threshold: Option<Map<String, Value>>,
}

impl ReportArgs {
    /// Whether text for people has to go to stderr.
    pub fn is_stdout_taken(&self) -> bool {
        self.use_stderr || (self.json && self.output_file.is_none())
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Annotations {
    /// For GitHub Actions when running there
    #[default]
    Auto,
    Github,
    None,
}
