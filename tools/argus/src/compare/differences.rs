//! Pairs the verdicts of two runs.

use std::{collections::BTreeMap, fmt};

use argus_core::result::{Failure, FileResult, Outcome, TestResult, TestStatus};
use serde::Serialize;

use super::causes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Passed,
    Failed,
    Skipped,
    Todo,
    /// That runner has no such test or file.
    Absent,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Default)]
pub(super) struct FileVerdicts {
    pub(super) name: String,
    /// Whether `argus` would give the file to Jest.
    pub(super) is_on_node: bool,
    pub(super) has_failed: bool,
    pub(super) message: Option<String>,
    pub(super) cause: Option<String>,
    pub(super) tests: Vec<TestVerdict>,
}

#[derive(Clone)]
pub(super) struct TestVerdict {
    pub(super) name: String,
    pub(super) status: Status,
    pub(super) message: Option<String>,
    pub(super) cause: Option<String>,
}

impl From<&FileResult> for FileVerdicts {
    fn from(result: &FileResult) -> Self {
        let message = |failures: &[Failure]| {
            failures.first().map(|it| console::strip_ansi_codes(&it.message).into_owned())
        };
        let cause = |failures: &[Failure]| {
            let hint = failures.iter().find_map(|it| it.hint.clone());
            hint.or_else(|| causes::guess(&message(failures)?))
        };
        let test = |test: &TestResult| TestVerdict {
            name: [&test.ancestors[..], std::slice::from_ref(&test.title)].concat().join(" › "),
            status: match test.status {
                TestStatus::Passed => Status::Passed,
                TestStatus::Failed => Status::Failed,
                TestStatus::Skipped => Status::Skipped,
                TestStatus::Todo => Status::Todo,
            },
            message: message(&test.failures),
            cause: cause(&test.failures),
        };
        Self {
            name: result.path.clone(),
            is_on_node: false,
            has_failed: result.outcome != Outcome::Passed,
            message: message(&result.errors),
            cause: cause(&result.errors),
            tests: result.tests.iter().map(test).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Difference {
    pub(super) file: String,
    /// `None` when the difference is in the file as a whole.
    pub(super) test: Option<String>,
    pub(super) jest: Status,
    pub(super) argus: Status,
    /// From the side that failed.
    pub(super) message: Option<String>,
    pub(super) cause: Option<String>,
    /// How many tests it stands for: all those of a file that did not load.
    pub(super) test_count: usize,
    pub(super) removed_by_babel: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tally {
    pub(super) same: usize,
    pub(super) different: usize,
    /// Not compared, since they run under Jest either way.
    pub(super) on_node: usize,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Comparison {
    /// How many tests have one verdict under both runners.
    pub(super) same: usize,
    pub(super) tests: Tally,
    pub(super) files: Tally,
    pub(super) differences: Vec<Difference>,
    /// Whether a test that was compared did more than to be skipped.
    #[serde(skip)]
    has_run_a_test: bool,
}

impl Comparison {
    pub(super) fn of(theirs: Vec<FileVerdicts>, ours: Vec<FileVerdicts>) -> Self {
        let mut files: BTreeMap<String, [Option<FileVerdicts>; 2]> = BTreeMap::new();
        for (side, run) in [theirs, ours].into_iter().enumerate() {
            for file in run {
                // A file that several projects run counts as one.
                let merged = files.entry(file.name).or_default()[side].get_or_insert_default();
                merged.is_on_node |= file.is_on_node;
                merged.has_failed |= file.has_failed;
                merged.message = merged.message.take().or(file.message);
                merged.cause = merged.cause.take().or(file.cause);
                merged.tests.extend(file.tests);
            }
        }
        let mut comparison = Self::default();
        for (name, [theirs, ours]) in &files {
            comparison.add_file(name, theirs.as_ref(), ours.as_ref());
        }
        comparison.tests.same = comparison.same;
        comparison.tests.different = comparison.differences.iter().map(|it| it.test_count).sum();
        comparison
    }

    pub(super) fn is_empty(&self) -> bool {
        !self.has_run_a_test && self.differences.is_empty()
    }

    pub(super) fn differs_in(&self, file: &str) -> bool {
        self.differences.iter().any(|difference| difference.file == file)
    }

    /// `retried` compares Jest with a run under `--babel`, in which a file may be absent.
    pub(super) fn mark_removed_by_babel(&mut self, retried: &Self) {
        for difference in &mut self.differences {
            let is_it = |other: &Difference| {
                let is_whole_file = other.test.is_none() || difference.test.is_none();
                other.file == difference.file && (is_whole_file || other.test == difference.test)
            };
            difference.removed_by_babel = !retried.differences.iter().any(is_it);
        }
    }

    fn add_file(&mut self, name: &str, theirs: Option<&FileVerdicts>, ours: Option<&FileVerdicts>) {
        let status = |file: Option<&FileVerdicts>| match file {
            None => Status::Absent,
            Some(file) if file.has_failed => Status::Failed,
            Some(_) => Status::Passed,
        };
        let before = self.differences.len();
        let [their_tests, our_tests] =
            [theirs, ours].map(|file| file.map_or(&[][..], |it| &it.tests));
        if theirs.is_some() && ours.is_some_and(|file| file.is_on_node) {
            self.files.on_node += 1;
            self.tests.on_node += their_tests.len();
            return;
        }
        self.has_run_a_test |=
            our_tests.iter().any(|test| matches!(test.status, Status::Passed | Status::Failed));
        // A file that did not load is one difference, however many tests it holds.
        let has_loaded_once = their_tests.is_empty() != our_tests.is_empty();
        if !has_loaded_once {
            self.add_tests(name, their_tests, our_tests);
        }
        if has_loaded_once || (status(theirs) != status(ours) && self.differences.len() == before) {
            self.differences.push(Difference {
                file: name.to_owned(),
                test: None,
                jest: status(theirs),
                argus: status(ours),
                message: [ours, theirs].iter().flatten().find_map(|file| file.message.clone()),
                cause: ours.and_then(|file| file.cause.clone()),
                test_count: if has_loaded_once { their_tests.len() + our_tests.len() } else { 0 },
                removed_by_babel: false,
            });
        }
        if self.differences.len() == before {
            self.files.same += 1;
        } else {
            self.files.different += 1;
        }
    }

    fn add_tests(&mut self, file: &str, theirs: &[TestVerdict], ours: &[TestVerdict]) {
        // Tests may share a name, so those that agree are paired off first.
        let mut unpaired: BTreeMap<&str, Vec<&TestVerdict>> = BTreeMap::new();
        for test in theirs {
            unpaired.entry(&test.name).or_default().push(test);
        }
        let mut take = |name: &str, status: Option<Status>| {
            let tests = unpaired.get_mut(name)?;
            let place =
                tests.iter().position(|it| status.is_none_or(|status| it.status == status))?;
            Some(tests.remove(place))
        };
        let odd: Vec<_> =
            ours.iter().filter(|it| take(&it.name, Some(it.status)).is_none()).collect();
        self.same += ours.len() - odd.len();
        let mut pairs: Vec<_> =
            odd.iter().map(|it| (&it.name, take(&it.name, None), Some(*it))).collect();
        pairs.extend(unpaired.into_values().flatten().map(|it| (&it.name, Some(it), None)));
        self.differences.extend(pairs.into_iter().map(|(name, theirs, ours)| Difference {
            file: file.to_owned(),
            test: Some(name.clone()),
            jest: theirs.map_or(Status::Absent, |test| test.status),
            argus: ours.map_or(Status::Absent, |test| test.status),
            message: [ours, theirs].iter().flatten().find_map(|test| test.message.clone()),
            cause: ours.and_then(|test| test.cause.clone()),
            test_count: 1,
            removed_by_babel: false,
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::{Status::*, *};

    fn file(has_failed: bool, tests: &[(&str, Status)]) -> Vec<FileVerdicts> {
        let test = |&(name, status): &(&str, Status)| TestVerdict {
            name: name.into(),
            status,
            message: None,
            cause: None,
        };
        let tests = tests.iter().map(test).collect();
        vec![FileVerdicts { name: "a".into(), has_failed, tests, ..FileVerdicts::default() }]
    }

    fn found(comparison: &Comparison) -> Vec<(Option<&str>, Status, Status)> {
        comparison.differences.iter().map(|it| (it.test.as_deref(), it.jest, it.argus)).collect()
    }

    #[test]
    fn tests_pair_by_name_in_any_order() {
        let theirs = file(true, &[("twin", Passed), ("twin", Failed), ("x", Passed), ("y", Todo)]);
        let ours = file(true, &[("x", Failed), ("twin", Failed), ("twin", Passed)]);
        let comparison = Comparison::of(theirs, ours);
        assert_eq!(comparison.same, 2);
        assert_eq!(found(&comparison), [(Some("x"), Passed, Failed), (Some("y"), Todo, Absent)]);
    }

    #[test]
    fn a_file_that_did_not_load_counts_all_its_tests() {
        let comparison =
            Comparison::of(file(false, &[("x", Passed), ("y", Passed)]), file(true, &[]));
        assert_eq!((comparison.tests.different, comparison.files.different), (2, 1));
    }

    #[test]
    fn babel_removes_only_what_then_agrees() {
        let theirs = file(false, &[("x", Passed), ("y", Passed)]);
        let mut comparison =
            Comparison::of(theirs.clone(), file(true, &[("x", Failed), ("y", Failed)]));
        let retried = Comparison::of(theirs, file(true, &[("x", Passed), ("y", Failed)]));
        comparison.mark_removed_by_babel(&retried);
        let removed: Vec<_> = comparison.differences.iter().map(|it| it.removed_by_babel).collect();
        assert_eq!(removed, [true, false]);
    }

    #[test]
    fn a_file_that_fails_outside_its_tests_is_one_difference() {
        let tests = [("x", Passed), ("y", Passed)];
        for ours in [file(true, &[]), file(true, &tests)] {
            assert_eq!(found(&Comparison::of(file(false, &tests), ours)), [(None, Passed, Failed)]);
        }
        assert_eq!(found(&Comparison::of(file(false, &tests), vec![])), [(None, Passed, Absent)]);
    }
}
