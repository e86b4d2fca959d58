//! Opens a run's report, with the project's own reporters listening if it has any.

use std::{env, io, os::fd::AsFd, time::SystemTime};

use argus_aggregate::{Annotations, Ending, Plan, Report, ReportArgs};
use argus_core::{
    exit::Exit,
    pattern::ROOT_DIR,
    ports::{Cancel, Reporter, TestFile},
    result::FileResult,
};
use argus_node::{Reporters, protocol::RunStarted};

use crate::{args::SuiteArgs, choices::Choices, error::Error, jest, setup::Setup};

/// Argus's own terminal report stands in for this one of Jest's.
const DEFAULT: &str = "default";
const SUMMARY: &str = "summary";
const GITHUB: &str = "github-actions";

pub(crate) struct Reports<'a> {
    pub(crate) setup: &'a Setup,
    pub(crate) args: &'a SuiteArgs,
    pub(crate) flags: &'a ReportArgs,
    pub(crate) choices: &'a Choices,
}

impl Reports<'_> {
    /// Starts Node only if the config names something for it to run.
    pub(crate) fn open(
        &self,
        plan: Plan,
        files: &[TestFile],
        cancel: &Cancel,
    ) -> Result<Report, Error> {
        let Self { setup, args, flags, choices } = *self;
        let settings = &setup.workspace.settings;
        let listed = settings.reporters.as_deref().unwrap_or_default();
        let is_listed = |wanted: &str| listed.iter().any(|(name, _)| name == wanted);
        let has_default = settings.reporters.is_none() || is_listed(DEFAULT);
        let runs_in_node = |name: &str| match name {
            DEFAULT => false,
            SUMMARY => !has_default,
            GITHUB => env::var_os("GITHUB_ACTIONS").is_some(),
            _ => true,
        };
        let for_node =
            |module: &String| module.replacen(ROOT_DIR, &setup.root().to_string_lossy(), 1);

        let mut flags = setup.report_args(flags);
        if is_listed(GITHUB) && flags.annotations == Annotations::Auto {
            flags.annotations = Annotations::None;
        }
        let mut report = Report::new(&flags, Plan { is_quiet: !has_default, ..plan })?;
        let reporters = listed.iter().filter(|(name, _)| runs_in_node(name));
        let in_node = RunStarted {
            reporters: reporters.map(|(name, options)| (for_node(name), options.clone())).collect(),
            processor: settings.test_results_processor.as_ref().map(for_node),
            files: files.into(),
            totals: report.first_totals(),
        };
        if !in_node.reporters.is_empty() || in_node.processor.is_some() {
            let invocation = jest::invocation(setup, args, choices);
            let (stdout, stderr) = (io::stdout(), io::stderr());
            let output = if flags.is_stdout_taken() { stderr.as_fd() } else { stdout.as_fd() };
            let reporters = Reporters::start(&invocation, &in_node, output, cancel)?;
            report.set_listener(Box::new(reporters));
        }
        Ok(report)
    }

    /// CI and editors expect their report files even when no test is selected.
    pub(crate) fn write_empty(&self) -> Result<Exit, Error> {
        let started = Some(SystemTime::now());
        let report = self.open(Plan { started, ..Plan::default() }, &[], &Cancel::default())?;
        Ok(report.finish(Ending::default()))
    }
}

/// Takes the place of the reports, for a command that judges the results itself.
#[derive(Default)]
pub(crate) struct Collector(pub(crate) Vec<FileResult>);

impl Reporter for Collector {
    fn file_started(&mut self, _: usize, _: &str) {}

    fn file_finished(&mut self, _: usize, result: FileResult) {
        self.0.push(result);
    }

    // What the global hooks print is no verdict.
    fn printed(&mut self, _: &str) {}
}
