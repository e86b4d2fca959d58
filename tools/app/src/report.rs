//! A survey as a result, so that `argus check` has every report that a test run has. Each module
//! is a test, and so is the start-up.

use std::collections::BTreeMap;

use argus_core::{
    app::{Cause, Install},
    engine::VmInfo,
    names,
    result::{Failure, FileResult, LogEntry, Outcome, TestResult, TestStatus},
};

use crate::survey::{Fault, Survey};

impl Survey {
    /// For a run of tests, which then lack some of the app's polyfills.
    pub fn warning(&self) -> Option<String> {
        let crash = self.crashes.iter().find(|(cause, _)| *cause != Cause::NativeCode);
        let fault =
            crash.map(|(_, fault)| fault).or(self.stopping_refusal.map(|it| &self.refusals[it]));
        let breakdown = self.breakdown.as_ref().map(|_| "the app");
        let place = breakdown.or(fault.map(Fault::module))?;
        Some(format!("start-up stops in {place}, so tests lack later polyfills: run `argus check`"))
    }

    pub fn result(&self, vm: &VmInfo) -> FileResult {
        let module_test = |name: &String| {
            test("bundle", name, self.refusals.iter().filter(|fault| fault.module() == name))
        };
        let mut tests: Vec<_> = self.importers.keys().map(module_test).collect();
        let (unsure, crashes): (Vec<_>, Vec<_>) =
            self.crashes.iter().partition(|(cause, _)| *cause == Cause::NativeCode);
        for Install { path, installer, .. } in
            self.installs.iter().filter(|it| it.after_import.is_none())
        {
            tests.push(test(
                "start-up",
                &format!("{installer} installs {path}"),
                std::iter::empty(),
            ));
        }
        if self.breakdown.is_none() {
            let mut start_up =
                test("start-up", "runs to its end", crashes.iter().map(|(_, fault)| fault));
            // It may have stopped at a module that is refused.
            if crashes.is_empty() && !self.refusals.is_empty() {
                start_up.status = TestStatus::Skipped;
            }
            tests.push(start_up);
        }
        let has_failed = tests.iter().any(|test| test.status == TestStatus::Failed);
        let verdict = if has_failed { Outcome::Failed } else { Outcome::Passed };
        let (outcome, errors) = match &self.breakdown {
            Some((outcome, failure)) => (*outcome, vec![failure.clone()]),
            None => (verdict, Vec::new()),
        };
        let mut by_package = BTreeMap::new();
        for (_, fault) in &unsure {
            let reason = fault.failure.message.lines().next().unwrap_or_default();
            let owner = names::package_of(fault.module()).unwrap_or(fault.module());
            by_package.entry(owner).or_insert(format!("\n  {owner}: {reason}"));
        }
        let lines: String = by_package.into_values().collect();
        let text =
            format!("Start-up went on without parts of these, which need native code:{lines}");
        let note =
            (!unsure.is_empty()).then(|| LogEntry { kind: "warn".into(), text, location: None });
        let blank =
            FileResult::not_run(&self.entries[0], Some(&self.platform), vm, Failure::default());
        FileResult { outcome, tests, errors, logs: note.into_iter().collect(), ..blank }
    }
}

fn test<'a>(group: &str, title: &str, faults: impl Iterator<Item = &'a Fault>) -> TestResult {
    let with_chain = |Fault { chain, failure, .. }: &Fault| Failure {
        message: format!("{}\n\nImported by: {}", failure.message, chain.join(" > ")),
        ..failure.clone()
    };
    let failures: Vec<_> = faults.map(with_chain).collect();
    TestResult {
        ancestors: vec![group.into()],
        title: title.into(),
        status: if failures.is_empty() { TestStatus::Passed } else { TestStatus::Failed },
        duration_ms: 0,
        passing_assertions: 0,
        failures,
        retried_failures: Vec::new(),
        location: None,
    }
}
