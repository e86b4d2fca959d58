//! One run of some files, from the first line of its report to its exit code.

use std::{path::Path, time::SystemTime};

use argus_aggregate::{CoverageMaps, Ending, Plan, Report, ReportArgs};
use argus_core::{exit::Exit, ports::Cancel, snapshot::UpdateMode};

use crate::{
    args::SuiteArgs,
    error::Error,
    execute::{Execution, Verdict},
    selection::TestFile,
    suite::Suite,
};

pub(crate) struct TestRun<'a> {
    pub(crate) suite: &'a Suite<'a>,
    pub(crate) args: &'a SuiteArgs,
    pub(crate) report: &'a ReportArgs,
    pub(crate) started: SystemTime,
    pub(crate) is_watching: bool,
}

pub(crate) struct Finished {
    pub(crate) exit: Exit,
    pub(crate) verdicts: Vec<Option<Verdict>>,
}

impl TestRun<'_> {
    pub(crate) fn run(&self, files: &[TestFile], cancel: &Cancel) -> Result<Finished, Error> {
        let Self { suite, args, .. } = *self;
        let (setup, root) = (suite.setup, suite.setup.root());
        let choices = setup.choices(args)?;
        let shows_seed = args.run.show_seed || choices.options.randomize;
        let plan = Plan {
            root: root.to_owned(),
            files: files.len(),
            started: Some(self.started),
            seed: shows_seed.then_some(choices.options.seed),
            is_watching: self.is_watching,
            ..Plan::default()
        };
        let mut report = Report::new(&setup.report_args(self.report), plan)?;
        for warning in setup.workspace.warnings.iter().chain(&suite.warnings) {
            report.warn(warning);
        }

        let verdicts = Execution { suite, choices: &choices, cancel }.run(files, &mut report)?;

        let mut ending = Ending { interrupted: cancel.is_cancelled(), ..Ending::default() };
        if !ending.interrupted {
            ending.coverage = suite.has_coverage.then(|| self.coverage_maps()).transpose()?;
            let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
            let obsolete = suite.obsolete_snapshot_files(&names);
            if choices.options.update_snapshots == UpdateMode::All && args.select.is_everything() {
                obsolete.iter().try_for_each(|name| argus_snapshot::remove_file(root, name))?;
                ending.removed_snapshot_files = obsolete;
            } else {
                ending.obsolete_snapshot_files = obsolete;
            }
        }
        let exit = report.finish(ending);
        setup.trim_cache();
        Ok(Finished { exit, verdicts })
    }

    /// As in Jest, `--findRelatedTests` measures only the files that it names.
    fn coverage_maps(&self) -> Result<CoverageMaps, Error> {
        let mut maps = self.suite.coverage_maps()?;
        if self.args.select.related {
            let paths = self.args.select.patterns.iter().map(Path::new);
            let named: Vec<_> = paths.map(|path| self.suite.setup.name_of(path)).collect();
            maps.loadable.retain(|name, _| named.contains(name));
            maps.required.retain(|name, _| named.contains(name));
        }
        Ok(maps)
    }
}
