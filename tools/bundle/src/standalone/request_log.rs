//! What each test file asked of the host when it last ran. The log only saves replays: a stale or
//! lost one changes no verdict.

use std::collections::{BTreeMap, HashMap};

use argus_core::request::Request;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct RequestLog {
    /// Most files ask the same as the others, so each request is kept once.
    requests: Vec<Request>,
    /// Positions in `requests`.
    by_test: BTreeMap<String, Vec<usize>>,
}

impl RequestLog {
    pub(super) fn of(&self, test: &str) -> impl Iterator<Item = &Request> {
        self.by_test.get(test).into_iter().flatten().map(|&position| &self.requests[position])
    }

    /// The requests that any of `tests` made, or that several files did, the most common first.
    pub(super) fn likely_for(&self, tests: &[String]) -> Vec<Request> {
        let mut askers = vec![0_usize; self.requests.len()];
        for &position in self.by_test.values().flatten() {
            askers[position] += 1;
        }
        let mut is_likely: Vec<_> = askers.iter().map(|&count| count > 1).collect();
        for &position in tests.iter().filter_map(|test| self.by_test.get(test)).flatten() {
            is_likely[position] = true;
        }
        let mut likely: Vec<_> = (0..askers.len()).filter(|&it| is_likely[it]).collect();
        likely.sort_by_key(|&position| std::cmp::Reverse(askers[position]));
        likely.into_iter().map(|position| self.requests[position].clone()).collect()
    }

    /// The log with these files' requests in place of their earlier ones.
    pub(super) fn with(&self, latest: &BTreeMap<String, Vec<Request>>) -> Self {
        let earlier = self.by_test.keys().filter(|test| !latest.contains_key(*test));
        let earlier = earlier.map(|test| (test, self.of(test).collect::<Vec<_>>()));
        let latest = latest.iter().map(|(test, requests)| (test, requests.iter().collect()));
        let mut log = Self::default();
        let mut positions = HashMap::new();
        for (test, requests) in earlier.chain(latest) {
            for request in requests {
                let position = *positions.entry(request).or_insert_with(|| {
                    log.requests.push(request.clone());
                    log.requests.len() - 1
                });
                log.by_test.entry(test.clone()).or_default().push(position);
            }
        }
        log
    }
}
