//! Follows a run, prints its files in discovery order, and writes every report at the end.

use std::{
    collections::BTreeMap,
    io::{self, Write},
};

use argus_core::{
    exit::Exit,
    ports::{Listener, Reporter},
    result::FileResult,
};
use argus_files::write_atomic;

use crate::{
    Coverage, Ending, Plan, ReportArgs, ReportError,
    annotations::Annotator,
    coverage::{Reporters, Thresholds},
    json, junit,
    terminal::{
        Screen, Tone,
        causes::Causes,
        file::{self, Detail},
        summary,
    },
    text,
    totals::{Totals, exit_of},
};

pub struct Report {
    args: ReportArgs,
    plan: Plan,
    thresholds: Thresholds,
    annotator: Option<Annotator>,
    screen: Screen,
    listener: Option<Box<dyn Listener>>,
    causes: Causes,
    /// Printed, in discovery order.
    files: Vec<FileResult>,
    /// Finished ahead of an earlier file.
    waiting: BTreeMap<usize, FileResult>,
}

/// The lines hold the names of files, which may not steer a terminal or a CI service.
pub fn explanation(lines: &[String]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| text::one_line(line)).collect();
    text::without_ci_commands(&lines.join("\n"))
}

impl Reporter for Report {
    fn file_started(&mut self, index: usize, path: &str) {
        self.screen.file_started(index, path);
        if let Some(listener) = &mut self.listener {
            listener.file_started(index);
        }
    }

    fn file_finished(&mut self, index: usize, result: FileResult) {
        self.screen.file_finished(index, &result);
        if let Some(listener) = &mut self.listener {
            listener.file_finished(index, &result, json::file(&result, &self.plan));
        }
        self.waiting.insert(index, result);
        while let Some(next) = self.waiting.remove(&self.files.len()) {
            self.print_file(next);
        }
    }

    fn printed(&mut self, line: &str) {
        self.screen.complain(&text::block(line, self.screen.palette.colour));
    }
}

impl Report {
    pub fn new(args: &ReportArgs, plan: Plan) -> Result<Self, ReportError> {
        Ok(Self {
            thresholds: Thresholds::new(args.coverage_threshold.as_ref(), &plan.root)?,
            annotator: Annotator::new(args.annotations, &plan.root),
            screen: Screen::open(args, plan.files, plan.is_quiet, &plan.activity),
            listener: None,
            causes: Causes::default(),
            args: args.clone(),
            plan,
            files: Vec::new(),
            waiting: BTreeMap::new(),
        })
    }

    /// What a listener is told before any file has run.
    pub fn first_totals(&self) -> serde_json::Value {
        let (plan, ending) = (&self.plan, &Ending::default());
        json::totals(&json::Run { files: &[], plan, ending, coverage: None, exit: Exit::Error })
    }

    pub fn set_listener(&mut self, listener: Box<dyn Listener>) {
        self.listener = Some(listener);
    }

    /// Writes to stderr without tearing the progress lines.
    pub fn warn(&self, message: &str) {
        let label = self.screen.palette.paint(Tone::Caution, "warning:");
        self.screen.complain(&format!("{label} {}", text::plain(message)));
    }

    /// Writes to stderr why the files ran.
    pub fn explain(&self, lines: &[String]) {
        let heading = self.screen.palette.paint(Tone::Bold, "Why each file ran");
        self.screen.complain(&format!("\n{heading}\n{}", explanation(lines)));
    }

    /// Writes the reports. One that cannot be written makes the exit an error, and so does a run
    /// that stopped early without a failure to show for it.
    pub fn finish(mut self, mut ending: Ending) -> Exit {
        self.screen.stop_progress();
        for file in std::mem::take(&mut self.waiting).into_values() {
            self.print_file(file);
        }
        let mut exit = self.files.iter().map(exit_of).max().unwrap_or_default();
        let is_partial = self.files.len() < self.plan.files;
        if ending.interrupted || (is_partial && exit == Exit::Passed) {
            exit = Exit::Error;
        }
        if ending.has_failing_obsolete_snapshots(&self.files) || !ending.objections.is_empty() {
            exit = exit.max(Exit::Failed);
        }
        if !self.plan.is_quiet {
            self.screen.print(&summary::failures(&self.files, &self.causes, self.screen.palette));
        }

        let mut errors: Vec<_> = ending.errors.drain(..).map(ReportError::Run).collect();
        let maps = ending.coverage.take().filter(|_| !ending.interrupted);
        let coverage = maps.and_then(|maps| {
            Coverage::of(&self.files, maps).map_err(|error| errors.push(error)).ok()
        });
        if let Some(coverage) = &coverage {
            errors.extend(self.write_coverage(coverage).err());
            exit = exit.max(self.check_thresholds(coverage));
        }
        if !self.plan.is_quiet {
            self.print_summary(&ending);
        }
        if let Some(path) = &self.args.junit {
            let written = write_atomic(path, junit(&self.files, self.plan.started));
            errors.extend(written.err().map(ReportError::from));
        }
        errors.extend(self.screen.take_failure().map(ReportError::Stream));
        let mut run = json::Run {
            files: &self.files,
            plan: &self.plan,
            ending: &ending,
            coverage: coverage.as_ref(),
            exit: if errors.is_empty() { exit } else { Exit::Error },
        };
        let listener = self.listener.as_mut();
        let response = listener.map(|it| it.run_finished(json::totals(&run))).unwrap_or_default();
        for objection in ending.objections.iter().chain(&response.objections) {
            self.screen.complain(&self.screen.palette.paint(Tone::Bad, text::plain(objection)));
            exit = exit.max(Exit::Failed);
        }
        errors.extend(response.errors.into_iter().map(ReportError::Run));
        if self.args.json || self.args.output_file.is_some() {
            run.exit = if errors.is_empty() { exit } else { Exit::Error };
            errors.extend(self.write_json(&json::render(&run, response.processed)).err());
        }
        for error in &errors {
            let label = self.screen.palette.paint(Tone::Bad, "error:");
            self.screen.complain(&format!("{label} {}", text::plain(&error.to_string())));
        }
        if errors.is_empty() { exit } else { Exit::Error }
    }

    fn print_file(&mut self, file: FileResult) {
        // As in Jest, a file that runs alone lists its tests.
        let tests =
            self.args.verbose || (self.plan.files == 1 && !self.args.silent && !self.plan.is_brief);
        let detail = Detail { tests, logs: !self.args.silent };
        self.causes.record(self.files.len(), &file);
        if !self.plan.is_quiet {
            self.screen.print(&file::render(&file, detail, &self.causes, self.screen.palette));
        }
        if let Some(annotator) = &self.annotator {
            self.screen.print_commands(&annotator.commands(&file));
        }
        self.files.push(file);
    }

    fn write_coverage(&mut self, coverage: &Coverage) -> Result<(), ReportError> {
        let reporters = Reporters::new(&self.args.coverage_reporters);
        for warning in reporters.warnings() {
            self.warn(&warning);
        }
        // Nothing out of nothing would read as 100%.
        if coverage.is_empty() {
            self.warn("no file was measured for coverage; check collectCoverageFrom");
        } else {
            self.screen.print(&reporters.text(coverage, self.screen.palette));
        }
        let default = self.plan.root.join("coverage");
        let folder = self.args.coverage_directory.as_ref().unwrap_or(&default);
        reporters.write(coverage, &self.plan.root, folder)
    }

    fn check_thresholds(&mut self, coverage: &Coverage) -> Exit {
        let misses = self.thresholds.misses(coverage);
        for miss in &misses {
            self.screen.print(&(self.screen.palette.paint(Tone::Bad, text::one_line(miss)) + "\n"));
        }
        if misses.is_empty() { Exit::Passed } else { Exit::Failed }
    }

    fn print_summary(&mut self, ending: &Ending) {
        let (palette, totals) = (self.screen.palette, Totals::of(&self.files));
        let mut out = summary::snapshots(&totals, &self.plan, ending, palette);
        out += &summary::unchecked(&self.files, palette);
        if let Some(limit) = self.args.slowest {
            out += &summary::slowest(&self.files, limit, palette);
        }
        out += &summary::counts(&self.files, &totals, &self.plan, palette);
        if ending.has_failing_obsolete_snapshots(&self.files) {
            out += &(palette.paint(Tone::Bad, "Obsolete snapshots fail the run.") + "\n");
        }
        if ending.interrupted {
            out += &(palette.paint(Tone::Bad, "The run was interrupted.") + "\n");
        }
        self.screen.print(&out);
    }

    fn write_json(&self, json: &str) -> Result<(), ReportError> {
        match &self.args.output_file {
            Some(path) => {
                write_atomic(path, json)?;
                // Editors wait for these words of Jest's.
                let shown = text::one_line(&path.to_string_lossy());
                self.screen.complain(&format!("Test results written to: {shown}"));
                Ok(())
            }
            None => io::stdout().write_all(json.as_bytes()).map_err(ReportError::Stream),
        }
    }
}

#[cfg(test)]
mod tests;
