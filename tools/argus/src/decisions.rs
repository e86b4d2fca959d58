//! What the runners have decided about each file, as lines of its explanation.

use std::{collections::BTreeMap, sync::Mutex};

use argus_core::ports::TestFile;

#[derive(Default)]
pub(crate) struct Decisions(Mutex<BTreeMap<TestFile, Vec<String>>>);

impl Decisions {
    pub(crate) fn note(&self, file: &TestFile, line: String) {
        self.0.lock().unwrap().entry(file.clone()).or_default().push(line);
    }

    pub(crate) fn take(&self, file: &TestFile) -> Vec<String> {
        self.0.lock().unwrap().remove(file).unwrap_or_default()
    }
}
