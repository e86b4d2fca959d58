//! One run of some files, from the first line of its report to its exit code.

use std::{path::Path, time::SystemTime};

use argus_aggregate::{CoverageMaps, Ending, Plan, ReportArgs};
use argus_core::{
    exit::Exit,
    ports::{Cancel, Reporter, TestFile},
};

use crate::{
    args::SuiteArgs,
    choices::Choices,
    error::Error,
    explain,
    inputs::Inputs,
    jest, obsolete_files,
    reports::Reports,
    runners::{Runners, Verdict},
    selection::Discovered,
    suite::Suite,
};

pub(crate) struct TestRun<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) discovered: &'a Discovered,
    pub(crate) args: &'a SuiteArgs,
    pub(crate) report: &'a ReportArgs,
    pub(crate) started: SystemTime,
    pub(crate) is_watching: bool,
    /// So many of the first files start before the others.
    pub(crate) urgent: usize,
    /// Why each file is in the run. It is empty unless the run may have to be explained.
    pub(crate) selected: &'a [(TestFile, String)],
}

pub(crate) struct Finished {
    pub(crate) exit: Exit,
    pub(crate) verdicts: Vec<Option<Verdict>>,
    pub(crate) explanation: Vec<String>,
}

impl TestRun<'_> {
    pub(crate) fn run(&self, files: &[TestFile], cancel: &Cancel) -> Result<Finished, Error> {
        let Self { suite, args, .. } = *self;
        let (setup, root) = (suite.setup, suite.setup.root());
        let mut choices = Choices::new(setup, args)?;
        let shows_seed = args.run.show_seed || choices.options.randomize;
        let plan = Plan {
            root: root.to_owned(),
            files: files.len(),
            started: Some(self.started),
            seed: shows_seed.then_some(choices.options.seed),
            trials: choices.trials.describe(),
            is_watching: self.is_watching,
            activity: setup.activity.clone(),
            ..Plan::default()
        };
        let reports = Reports { setup, args, flags: self.report, choices: &choices };
        let mut report = reports.open(plan, files, cancel)?;
        for warning in setup.workspace.warnings.iter().chain(&suite.warnings) {
            report.warn(warning);
        }

        let mut jest = jest::open(suite, args, &choices);
        let reloaded =
            jest::set_up(&mut jest, suite, args, files, &mut choices, cancel, &mut report)?;
        let suite = reloaded.as_ref().unwrap_or(suite);
        let runners = Runners { suite, choices: &choices, jest: &mut jest, urgent: self.urgent };
        let verdicts = runners.run(files, cancel, &mut report)?;
        if let Some(cause) = setup.store.failure() {
            report.printed(&format!(
                "warning: cannot write the cache in {}: {cause}. Name another folder with --cacheDirectory",
                setup.cache_directory.display()
            ));
        }
        let explanation = explain::lines(Inputs { suite, choices: &choices }, self.selected);
        if args.run.explain {
            report.explain(&explanation);
        }
        let teardown = jest.finish(cancel, &mut |line| report.printed(line));

        let mut ending = Ending { interrupted: cancel.is_cancelled(), ..Ending::default() };
        match teardown {
            Ok(status) if status.success() => {}
            Ok(status) => {
                ending.objections.push(format!("Jest or a global hook fails the run ({status})."));
            }
            Err(error) => ending.errors.push(error.to_string()),
        }
        if !ending.interrupted {
            ending.coverage =
                suite.has_coverage.then(|| self.coverage_maps(suite, &mut report)).transpose()?;
            let (mode, is_unfiltered) =
                (choices.options.update_snapshots, args.select.is_everything());
            obsolete_files::settle(
                setup,
                self.discovered,
                files,
                mode,
                is_unfiltered,
                &mut ending,
            )?;
        }
        let exit = report.finish(ending);
        setup.trim_cache();
        Ok(Finished { exit, verdicts, explanation })
    }

    /// As in Jest, `--findRelatedTests` measures only the files that it names.
    fn coverage_maps(
        &self,
        suite: &Suite,
        report: &mut dyn Reporter,
    ) -> Result<CoverageMaps, Error> {
        let mut maps = suite.coverage_maps(&mut |line| report.printed(line))?;
        if self.args.select.related {
            let paths = self.args.select.patterns.iter().map(Path::new);
            maps.only = Some(paths.map(|path| suite.setup.name_of(path)).collect());
        }
        Ok(maps)
    }
}
