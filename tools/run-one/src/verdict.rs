//! Decides a file's outcome from how its VM ended and what it printed.

use std::{collections::BTreeMap, mem, os::unix::process::ExitStatusExt, process::ExitStatus};

use argus_core::{
    engine::VmInfo,
    frame::{Frame, FramedTest, Thrown},
    gaps, names,
    nonce::Nonce,
    ports::{Job, Session},
    result::{
        Failure, FileResult, InputsRead, LogEntry, Outcome, StackFrame, TestResult, TestStatus,
    },
    roles,
    snapshot::SnapshotReport,
    transcript::Transcript,
};
use nix::sys::signal::Signal;

use crate::{
    dialogue::Used,
    process::{Ending, MAX_OUTPUT_BYTES, Output},
    remap::Remapper,
    snapshots,
};

/// What the VM, and the C++ library under it, print when an allocation fails.
const OUT_OF_MEMORY: [&str; 4] = ["OOM", "bad_alloc", "out of memory", "Allocation failed"];
const MAX_STDERR_SHOWN: usize = 16 << 10;

/// A VM's frame, or the outcome of a run without one and the reason.
type Framed = Result<Frame, (Outcome, String)>;

pub(crate) struct Judge<'a> {
    job: &'a Job<'a>,
    vm: &'a VmInfo,
    session: &'a dyn Session,
    remapper: Remapper<'a>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(job: &'a Job<'a>, vm: &'a VmInfo, session: &'a dyn Session) -> Self {
        Self { job, vm, session, remapper: Remapper::new(job.maps) }
    }

    pub(crate) fn not_run(&self, why: String) -> FileResult {
        let Job { test, project, .. } = self.job;
        FileResult::not_run(
            test,
            project.display_name.as_deref(),
            self.vm,
            Failure::from_message(why),
        )
    }

    /// Also gives what the run used, if there is a frame.
    pub(crate) fn judge(
        &self,
        output: &Output,
        transcript: Transcript,
        nonce: Nonce,
    ) -> (FileResult, Option<Used>) {
        let during = transcript.doing.map(|doing| format!(" while {doing}")).unwrap_or_default();
        let stderr = self.remapper.text(excerpt(output.stderr.trim_end()));
        let mut frame = self.frame(output, nonce, &during, &stderr);
        let mut used = frame.as_mut().ok().map(take_used);
        let mut result = match &transcript.needs_node {
            None => self.result_of(frame, &stderr),
            Some((what, doing)) => {
                let loading = doing.as_ref().and_then(|doing| doing.strip_prefix("loading "));
                let setup =
                    self.job.project.harness.names().find(|it| Some(it.as_str()) == loading);
                let place = setup.map(|name| format!(" in the setup file {name}"));
                let reason = format!("its tooling uses {what}{}", place.unwrap_or_default());
                self.needs_node(reason, &transcript.earlier_failures, frame)
            }
        };
        let remap = |(log, site): (LogEntry, &String)| LogEntry {
            text: self.remapper.text(&log.text),
            location: self.remapper.caller(site),
            ..log
        };
        result.logs.splice(..0, transcript.logs.into_iter().zip(&transcript.log_sites).map(remap));
        // The result holds positions in these, which an edit to any of their functions can move.
        if let Some(used) = &mut used {
            used.functions.retain(|module, _| !self.remapper.has_located_in(module));
        }
        (result, used)
    }

    fn result_of(&self, frame: Framed, stderr: &str) -> FileResult {
        match frame {
            Ok(frame) => self.accept(frame, stderr),
            Err((outcome, why)) => FileResult { outcome, ..self.not_run(why) },
        }
    }

    /// No pass counts, since a test may have passed only by catching the error. But Jest gets the
    /// file only if nothing has failed for a reason of its own, which Jest might not find.
    fn needs_node(&self, reason: String, earlier: &[String], mut frame: Framed) -> FileResult {
        let stands =
            |thrown: &Thrown| earlier.contains(&thrown.message) || self.is_of_device(thrown);
        if let Ok(frame) = &mut frame {
            frame.errors.retain(stands);
            for test in &mut frame.tests {
                test.failures.retain(stands);
                if test.failures.is_empty() {
                    test.status = TestStatus::Skipped;
                }
            }
        }
        let has_failed = frame.as_ref().map_or(!earlier.is_empty(), |frame| {
            !frame.errors.is_empty() || frame.tests.iter().any(|test| !test.failures.is_empty())
        });
        // Without a frame, nothing says which variables the run read.
        let unknown = InputsRead { whole_env: true, ..InputsRead::default() };
        let inputs_read = frame.as_ref().map_or(unknown, |frame| frame.inputs_read.clone());
        if !has_failed {
            let result = self.not_run(format!("This file needs Node: {reason}."));
            return FileResult { needs_node: Some(reason), inputs_read, ..result };
        }
        let lost = earlier.iter().filter(|_| frame.is_err()).map(|text| self.remapper.text(text));
        let lost: Vec<_> = lost.map(Failure::from_message).collect();
        let mut result = self.result_of(frame, "");
        result.snapshots = SnapshotReport::default();
        result.errors.extend(lost);
        result.errors.push(Failure {
            hint: Some("To run it under Jest alone, add it to `nodeTests`.".into()),
            ..Failure::from_message(format!(
                "The rest of this file needs Node: {reason}. It goes to Jest once nothing fails on Hermes."
            ))
        });
        result
    }

    /// Whether the project's code, or a package of the app, met something that a device lacks.
    fn is_of_device(&self, thrown: &Thrown) -> bool {
        let failure = self.failure(thrown);
        let thrower = failure.stack.first().and_then(StackFrame::location);
        let is_ours =
            |name| names::is_first_party(name) || self.session.app_importer(name).is_some();
        failure.hint.is_some() && thrower.is_some_and(|location| is_ours(&location.path))
    }

    /// A frame counts only when the VM went on to exit cleanly.
    fn frame(&self, output: &Output, nonce: Nonce, during: &str, stderr: &str) -> Framed {
        let why = match output.ending {
            Ending::Exited(status) if status.success() => {
                return Frame::find(&output.stdout, nonce).map_err(|error| {
                    let raw = format!("Raw stdout:\n{}\nRaw stderr:\n{stderr}", output.stdout);
                    (
                        Outcome::ProtocolFailure,
                        format!("Protocol failure{during}: {error}.\n\n{raw}"),
                    )
                });
            }
            Ending::TimedOut => {
                let limit = self.job.limits.wall_clock.as_millis();
                let why = format!(
                    "The file passed its time limit of {limit} ms{during}.\n\
                     Look for an endless loop, or raise the limit with --timeout."
                );
                return Err((Outcome::Timeout, why));
            }
            Ending::Stalled => {
                let limit = self.job.limits.one_step.as_millis();
                let why = format!(
                    "The file made no progress for {limit} ms{during}.\n\
                     Look for an endless loop. If it only computes, which is far slower on Hermes than on Node, \
                     give the whole file a longer limit with --timeout."
                );
                return Err((Outcome::Timeout, why));
            }
            Ending::Exited(_) if OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign)) => format!(
                "The VM ran out of memory{during}.\n\
                 The limit is {} MiB. Look for a leak, or raise it with --memory-limit.",
                self.job.limits.memory_bytes >> 20
            ),
            Ending::Exited(status) => {
                format!("The VM {}{during}.\n{stderr}", describe(status)).trim_end().to_owned()
            }
            Ending::Flooded => format!(
                "The file passed the output limit of {} MiB{during}.\nLook for a loop that logs.",
                MAX_OUTPUT_BYTES >> 20
            ),
            Ending::Cancelled => format!("The run was interrupted{during}."),
        };
        Err((Outcome::InfrastructureFailure, why))
    }

    fn accept(&self, frame: Frame, stderr: &str) -> FileResult {
        let mut tests: Vec<_> = frame.tests.into_iter().map(|test| self.test(test)).collect();
        for (test, site) in tests.iter_mut().zip(&frame.sites) {
            test.location = self.remapper.place_in(self.job.test, site);
        }
        let mut errors = self.failures(&frame.errors);
        let snapshots = snapshots::report(frame.snapshots, self.job, &self.remapper, &mut errors);
        let mut logs = Vec::new();
        // A job that throws outside any promise shows only here: the VM still exits 0.
        if stderr.lines().any(|line| line.starts_with("Uncaught")) {
            errors.push(Failure::from_message(stderr));
        } else if !stderr.is_empty() {
            logs.push(LogEntry { kind: "stderr".into(), text: stderr.into(), location: None });
        }
        let outcome = if !frame.loaded {
            Outcome::InfrastructureFailure
        } else if errors.is_empty() && tests.iter().all(|test| test.status != TestStatus::Failed) {
            Outcome::Passed
        } else {
            Outcome::Failed
        };
        FileResult {
            outcome,
            tests,
            errors,
            logs,
            snapshots,
            coverage: frame.coverage,
            inputs_read: frame.inputs_read,
            ..self.not_run(String::new())
        }
    }

    fn test(&self, test: FramedTest) -> TestResult {
        TestResult {
            failures: self.failures(&test.failures),
            retried_failures: self.failures(&test.retried_failures),
            ancestors: test.ancestors,
            title: test.title,
            status: test.status,
            duration_ms: test.duration_ms,
            passing_assertions: test.passing_assertions,
            location: None,
        }
    }

    fn failures(&self, thrown: &[Thrown]) -> Vec<Failure> {
        let explained = |thrown| {
            let failure = self.failure(thrown);
            // This one is only a lead, so it does not show that the failure is a device's.
            let lead = || roles::explain_device_check(&failure, |it| self.session.app_source(it));
            Failure { hint: failure.hint.clone().or_else(lead), ..failure }
        };
        thrown.iter().map(explained).collect()
    }

    fn failure(&self, thrown: &Thrown) -> Failure {
        let failure = self.remapper.failure(thrown);
        let hint = roles::explain(
            &failure,
            |module| self.session.app_importer(module),
            |module| self.session.app_source(module),
        );
        Failure { hint: hint.or_else(|| gaps::explain(&failure, self.vm)), ..failure }
    }
}

fn take_used(frame: &mut Frame) -> Used {
    let mut used = Used { answers: mem::take(&mut frame.used_answers), functions: BTreeMap::new() };
    // A module is defined again after a write.
    for (module, numbers) in mem::take(&mut frame.functions_run) {
        used.functions.entry(module).or_default().extend(numbers);
    }
    used
}

fn excerpt(stderr: &str) -> &str {
    &stderr[..stderr.floor_char_boundary(MAX_STDERR_SHOWN)]
}

fn describe(status: ExitStatus) -> String {
    match (status.code(), status.signal().and_then(|number| Signal::try_from(number).ok())) {
        (Some(code), _) => format!("exited with code {code}"),
        (None, Some(signal)) => format!("was killed by {signal}"),
        (None, None) => format!("ended with {status}"),
    }
}
