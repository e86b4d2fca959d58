//! A module's code as a tree of functions, so that a result can depend on those that ran.
//!
//! Hermes keeps no source text. So all that a test can observe of a function that it never entered
//! stands outside the body: its name, its parameters and its directives.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;

/// Followed by a function's number, it names the variable that the function sets when it starts.
pub const MARK_PREFIX: &str = "__argusRan";

const RAN: char = '1';
const DID_NOT_RUN: char = '0';

/// The functions in the order in which they start in the code. The first is the module's top level.
/// It is empty for a module that sets no marks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline {
    pub functions: Vec<Function>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Of its body, without the bodies of the functions in it.
    pub digest: Digest,
    /// How many functions are in it, at any depth.
    pub inner: usize,
}

impl Outline {
    /// Says for each function whether it ran, and passes over those inside one that did not. Unlike
    /// their numbers, this still picks the same functions after an edit to the others.
    ///
    /// `None` if the top level did not run, or the numbers do not fit this outline.
    pub fn route(&self, ran: &BTreeSet<usize>) -> Option<String> {
        let (mut route, mut number) = (String::new(), 0);
        while let Some(function) = self.functions.get(number) {
            let has_run = ran.contains(&number);
            route.push(if has_run { RAN } else { DID_NOT_RUN });
            number += if has_run { 1 } else { 1 + function.inner };
        }
        (route.starts_with(RAN) && route.matches(RAN).count() == ran.len()).then_some(route)
    }

    /// Of the functions that ran on this route.
    pub fn digest_along(&self, route: &str) -> Digest {
        let (mut digest, mut number) = (Digest::builder(), 0);
        for (step, has_run) in route.chars().map(|it| it == RAN).enumerate() {
            let Some(function) = self.functions.get(number) else {
                return digest.part(step.to_le_bytes()).finish();
            };
            if has_run {
                digest.part(function.digest);
            }
            number += if has_run { 1 } else { 1 + function.inner };
        }
        digest.finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(functions: &[(&str, usize)]) -> Outline {
        let function = |&(code, inner)| Function { digest: Digest::of(code), inner };
        Outline { functions: functions.iter().map(function).collect() }
    }

    #[test]
    fn a_route_outlasts_a_new_function_inside_one_that_did_not_run() {
        let before = outline(&[("top", 2), ("idle", 0), ("busy", 0)]);
        let after = outline(&[("top", 3), ("edited", 1), ("new", 0), ("busy", 0)]);
        let broken = outline(&[("top", 2), ("idle", 0), ("edited", 0)]);

        let route = before.route(&[0, 2].into()).unwrap();

        assert_eq!(before.digest_along(&route), after.digest_along(&route));
        assert_ne!(before.digest_along(&route), broken.digest_along(&route));
        assert_ne!(before.digest_along(&route), Outline::default().digest_along(&route));
    }

    #[test]
    fn marks_that_cannot_have_been_set_give_no_route() {
        let nested = outline(&[("top", 2), ("outer", 1), ("inner", 0)]);

        for ran in [&[][..], &[1], &[0, 2], &[0, 3]] {
            assert_eq!(nested.route(&ran.iter().copied().collect()), None, "{ran:?}");
        }
    }
}
