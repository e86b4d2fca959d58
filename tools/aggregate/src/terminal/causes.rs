//! The failures and the reasons for Node that several files share, so that a report gives each once.

use std::collections::BTreeMap;

use argus_core::result::{Failure, FileResult, Location, StackFrame, TestStatus};

/// What makes two failures one: the message, and the place outside the test file that threw.
type Signature = (String, Option<Location>);

pub(crate) struct Cause {
    /// As the first of `files` had it.
    pub failure: Failure,
    /// One entry for each result that it failed, in the order of the report.
    pub files: Vec<String>,
    /// The place in the report of the last of them.
    last_place: usize,
}

#[derive(Default)]
pub(crate) struct Causes {
    by_signature: BTreeMap<Signature, Cause>,
    /// The first file that had each reason for Node.
    by_reason: BTreeMap<String, String>,
}

impl Causes {
    /// `place` is the file's place in the report.
    pub(crate) fn record(&mut self, place: usize, file: &FileResult) {
        if let Some(reason) = &file.needs_node {
            self.by_reason.entry(reason.clone()).or_insert_with(|| file.path.clone());
        }
        let failed_tests = file.tests.iter().filter(|test| test.status == TestStatus::Failed);
        for failure in failed_tests.flat_map(|test| &test.failures).chain(&file.errors) {
            let Some(signature) = signature(failure, file) else { continue };
            let cause = self.by_signature.entry(signature).or_insert_with(|| Cause {
                failure: failure.clone(),
                files: vec![file.path.clone()],
                last_place: place,
            });
            if cause.last_place != place {
                cause.last_place = place;
                cause.files.push(file.path.clone());
            }
        }
    }

    /// The cause of a failure of `file`, if it has failed another file too.
    pub(crate) fn shared_by(&self, failure: &Failure, file: &FileResult) -> Option<&Cause> {
        self.by_signature.get(&signature(failure, file)?).filter(|cause| cause.files.len() > 1)
    }

    /// An earlier file that needed Node for the same reason.
    pub(crate) fn first_to_need_node(&self, file: &FileResult) -> Option<&String> {
        self.by_reason.get(file.needs_node.as_ref()?).filter(|first| **first != file.path)
    }

    /// The most widespread first.
    pub(crate) fn shared(&self) -> Vec<&Cause> {
        let mut shared: Vec<_> =
            self.by_signature.values().filter(|cause| cause.files.len() > 1).collect();
        shared.sort_by_key(|cause| std::cmp::Reverse(cause.files.len()));
        shared
    }
}

/// `None` for a test's own failed assertion, which merely reads like another file's.
pub(crate) fn signature(failure: &Failure, file: &FileResult) -> Option<Signature> {
    let thrower =
        failure.stack.first().and_then(StackFrame::location).filter(|it| it.path != file.path);
    if thrower.is_none() && !file.errors.contains(failure) {
        return None;
    }
    Some((failure.message.replace(&file.path, ""), thrower.cloned()))
}
