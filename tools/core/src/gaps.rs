//! What each engine lacks and gets wrong, and the hint for a test that fails on it.

mod legacy;
mod v1;

use crate::{
    engine::{EngineKind, VmInfo},
    pins::Pin,
    release::Release,
    result::{Excerpt, Failure},
};

/// The framework gives an older VM the built-ins of this release.
const SUPPLIED_UP_TO: &str = "250829098";

const FOREIGN_GLOBALS: [(&str, &[&str]); 2] = [
    ("browsers", &["document", "HTMLElement", "location", "localStorage", "sessionStorage"]),
    ("Node", &["Buffer"]),
];

pub struct Gaps {
    pub missing: &'static [Missing],
    pub wrong: &'static [Wrong],
}

pub struct Missing {
    /// A path from the global object.
    pub name: &'static str,
    /// The oldest release of this engine that is known to have it.
    pub added_in: Option<&'static str>,
}

/// A wrong answer of the bare desktop VM, which Argus corrects.
pub struct Wrong {
    pub expression: &'static str,
    pub right_answer: &'static str,
}

const fn never(name: &'static str) -> Missing {
    Missing { name, added_in: None }
}

const fn until(release: &'static str, name: &'static str) -> Missing {
    Missing { name, added_in: Some(release) }
}

impl Gaps {
    pub fn of(engine: EngineKind) -> &'static Self {
        match engine {
            EngineKind::Legacy => &legacy::GAPS,
            EngineKind::V1 => &v1::GAPS,
        }
    }

    pub fn missing_in(&self, release: &Release) -> impl Iterator<Item = &'static str> + use<> {
        let rank = release.rank();
        let is_missing = move |row: &&Missing| {
            row.added_in.is_none_or(|added_in| rank < Release::new(added_in).rank())
        };
        self.missing.iter().filter(is_missing).map(|row| row.name)
    }
}

/// Names the built-in whose absence caused a failure. It reads the failure's excerpt, because
/// Hermes says only "undefined is not a function".
pub fn explain(failure: &Failure, vm: &VmInfo) -> Option<String> {
    let cause = |engine, release: &Release| {
        Gaps::of(engine).missing_in(release).find(|name| is_cause(name, failure))
    };
    let pin = vm.pinned_release.as_ref().and_then(|name| Pin::from_tag(&format!("hermes-{name}")));
    if let Some(pin) = &pin
        && let Some(name) = cause(pin.engine, &pin.release)
    {
        return Some(format!("`{name}` does not exist in Hermes {}", pin.release.series()));
    }
    let Some(name) = cause(EngineKind::V1, &Release::new(SUPPLIED_UP_TO)) else {
        return explain_foreign_global(failure);
    };
    let running = Release::new(&vm.release);
    let hint = format!("`{name}` does not exist in Hermes {}", running.series());
    Some(match pin {
        None => hint,
        Some(Pin { release, .. }) => format!(
            "{hint}, which ran this test in place of the app's Hermes {release}; \
             `argus provision --provision` builds that one"
        ),
    })
}

fn explain_foreign_global(failure: &Failure) -> Option<String> {
    FOREIGN_GLOBALS.iter().find_map(|(owner, names)| {
        let name = names.iter().find(|name| is_cause(name, failure))?;
        Some(format!("`{name}` belongs to {owner}; React Native does not have it on a device"))
    })
}

fn is_cause(name: &str, failure: &Failure) -> bool {
    let message = failure.message.as_str();
    if !name.contains('.') {
        return message.contains(&format!("Property '{name}' doesn't exist"));
    }
    let is_call = message.contains("undefined is not a function");
    let is_construction =
        ["Cannot read property 'prototype' of undefined", "used as a constructor"]
            .iter()
            .any(|text| message.contains(text));
    let written = name.split_once(".prototype").map_or(name, |(_, member)| member);
    (is_call || is_construction) && failure.excerpt.as_ref().is_some_and(|at| calls(at, written))
}

/// Whether the call that failed is one of `callee`. Its position is that of the name or the `(`.
fn calls(excerpt: &Excerpt, callee: &str) -> bool {
    let index = excerpt.location.line.saturating_sub(excerpt.first_line) as usize;
    let Some(line) = excerpt.lines.get(index) else { return false };
    let column = excerpt.location.column as usize;
    line.match_indices(callee).any(|(start, _)| {
        let (before, after) = (&line[..start], &line[start + callee.len()..]);
        let start = before.strip_suffix("new ").unwrap_or(before).encode_utf16().count();
        let end = before.encode_utf16().count() + callee.len();
        after.starts_with(['(', '<']) && (start..=end + 1).contains(&column)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::result::Location;

    const NOT_A_FUNCTION: &str = "TypeError: undefined is not a function";

    fn hint(message: &str, line: &str, column: u32, pinned: Option<&str>) -> Option<String> {
        let location = Location { path: "a.ts".into(), line: 1, column };
        let excerpt = Some(Excerpt { location, first_line: 1, lines: vec![line.into()] });
        let vm = VmInfo {
            engine: EngineKind::Legacy,
            release: "0.12.0".into(),
            bytecode_version: 89,
            source: String::new(),
            pinned_release: pinned.map(Into::into),
        };
        explain(&Failure { excerpt, ..Failure::from_message(message) }, &vm)
    }

    #[test]
    fn names_the_method_and_the_pinned_engine() {
        assert_eq!(
            hint(NOT_A_FUNCTION, "list.toSorted()", 6, Some("250829098.0.17")).unwrap(),
            "`Array.prototype.toSorted` does not exist in Hermes 250829098"
        );
    }

    #[test]
    fn names_a_missing_global() {
        let message = "ReferenceError: Property 'structuredClone' doesn't exist";
        assert_eq!(
            hint(message, "", 1, None).unwrap(),
            "`structuredClone` does not exist in Hermes 0.12.0"
        );
    }

    #[test]
    fn says_when_only_the_stand_in_may_lack_it() {
        let hint = hint(NOT_A_FUNCTION, "Object.groupBy(a)", 8, Some("260318099.0.9")).unwrap();
        assert!(hint.contains("in place of the app's Hermes 260318099.0.9"), "{hint}");
    }

    #[test]
    fn says_where_a_foreign_global_belongs() {
        let hint = hint("ReferenceError: Property 'document' doesn't exist", "", 1, None).unwrap();
        assert!(hint.starts_with("`document` belongs to browsers"), "{hint}");
    }

    #[test]
    fn a_supplied_method_is_never_blamed() {
        assert_eq!(hint(NOT_A_FUNCTION, "cart.at(0)", 6, None), None);
    }

    #[test]
    fn another_failure_on_the_same_line_gets_no_hint() {
        assert_eq!(hint(NOT_A_FUNCTION, "cart.items().toSorted()", 6, None), None);
        assert_eq!(hint("Error: boom", "list.toSorted()", 6, None), None);
    }
}
