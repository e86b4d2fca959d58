//! The hint for a test that fails because of its engine.

use super::{Gaps, members::is_undefined, v1};
use crate::{
    engine::{EngineKind, VmInfo},
    pins::Pin,
    release::Release,
    result::{Excerpt, Failure},
};

const HERMES_0_12_BYTECODE: u32 = 89;

const FOREIGN_GLOBALS: [(&str, &[&str]); 2] = [
    ("browsers", &["document", "location", "localStorage", "sessionStorage"]),
    ("Node", &["Buffer"]),
];

/// Hermes lacks these, and an app may still have them.
const ADDED_AT_START_UP: [&str; 3] = ["Array.prototype.toSorted", "TextDecoder", "structuredClone"];

/// What Hermes 0.12 says where it may differ from later releases, and what the difference is.
const FAULTS_OF_0_12: [(&str, &str); 3] = [
    ("(native stack depth)", "allows only about 128 nested calls through built-in functions"),
    ("Error.stack getter called with an invalid receiver", "cannot read an inherited `stack`"),
    ("Invalid RegExp", "knows less regular expression syntax than later releases"),
];

/// What a failure shows when a date is invalid.
const INVALID_DATES: [&str; 5] = [
    "Invalid Date",
    "Invalid date",
    "Date { NaN }",
    "Invalid time value",
    "Date value out of bounds",
];

/// Says what the engine has to do with a failure, when that can be told.
pub fn explain(failure: &Failure, vm: &VmInfo) -> Option<String> {
    let pin = vm.pinned_release.as_ref().and_then(|name| Pin::from_tag(&format!("hermes-{name}")));
    explain_missing_built_in(failure, vm, pin.as_ref())
        .or_else(|| explain_foreign_global(failure))
        .or_else(|| explain_stand_in(failure, vm, pin.as_ref()))
        .or_else(|| explain_date(failure))
        .or_else(|| explain_allocation(failure))
}

fn explain_allocation(failure: &Failure) -> Option<String> {
    failure.message.contains("Cannot allocate a data block").then(|| {
        "Buffers count towards a test file's memory, as they do not under Jest; `--memory-limit` raises its limit".to_owned()
    })
}

/// It reads the failure's excerpt, because Hermes says only "undefined is not a function".
fn explain_missing_built_in(failure: &Failure, vm: &VmInfo, pin: Option<&Pin>) -> Option<String> {
    let cause = |engine, release: &Release| {
        Gaps::of(engine).missing_in(release).find(|name| is_cause(name, failure))
    };
    if let Some(pin) = pin
        && let Some(name) = cause(pin.engine, &pin.release)
    {
        return Some(does_not_exist(name, pin.engine, &pin.release));
    }
    // With no pin, the framework gives a VM the built-ins of this release.
    let name = cause(EngineKind::V1, &Release::new(v1::WITH_PROMISE_TRY))?;
    let running = Release::new(&vm.release);
    match pin {
        None => Some(does_not_exist(name, vm.engine, &running)),
        Some(pin) if pin.release == running => None,
        Some(pin) => Some(format!(
            "`{name}` does not exist in Hermes {}, which {}",
            running.series(),
            stood_in_for(pin)
        )),
    }
}

fn does_not_exist(name: &str, engine: EngineKind, release: &Release) -> String {
    let row = Gaps::of(engine).missing.iter().find(|row| row.name == name);
    let later_patch = row
        .and_then(|row| row.added_in)
        .filter(|added_in| Release::new(added_in).series() == release.series());
    if let Some(added_in) = later_patch {
        return format!("`{name}` does not exist in Hermes {release}; it came in {added_in}");
    }
    let hint = format!("`{name}` does not exist in Hermes {}", release.series());
    if ADDED_AT_START_UP.contains(&name) {
        return format!(
            "{hint}. Some releases of React Native or Expo install it at start-up; \
             a test then has it when the config uses their Jest preset"
        );
    }
    hint
}

fn stood_in_for(pin: &Pin) -> String {
    format!(
        "ran this test in place of the app's Hermes {}; `argus provision --provision` builds that one",
        pin.release
    )
}

fn explain_stand_in(failure: &Failure, vm: &VmInfo, pin: Option<&Pin>) -> Option<String> {
    let says = |text: &str| failure.message.contains(text);
    let is_for_v1 = pin.is_none_or(|pin| pin.engine == EngineKind::V1);
    let fault = if vm.engine == EngineKind::Legacy && is_for_v1 && says("Restricted in strict mode")
    {
        "gives each strict function its own `caller` and `arguments`, which throw"
    } else if vm.bytecode_version <= HERMES_0_12_BYTECODE {
        FAULTS_OF_0_12.iter().find(|(text, _)| says(text))?.1
    } else {
        return None;
    };
    let cause = format!("The VM is the likely cause: Hermes {} {fault}", vm.release);
    Some(match pin {
        Some(pin) => format!("{cause}. It {}", stood_in_for(pin)),
        None => format!("{cause}. `--hermes` runs the test on a newer VM"),
    })
}

fn explain_date(failure: &Failure) -> Option<String> {
    let says = |text: &str| failure.message.contains(text);
    let mut lines = failure.excerpt.iter().flat_map(|excerpt| &excerpt.lines);
    let parses_date = lines.any(|line| line.contains("new Date(") || line.contains("Date.parse("));
    let is_invalid = INVALID_DATES.into_iter().any(says) || (parses_date && says("NaN"));
    is_invalid.then(|| {
        "If this date was parsed from text: Hermes accepts ISO 8601 and what `toString` and \
         `toUTCString` write, but not other spellings that Node accepts, such as `1/31/2030`"
            .to_owned()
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
    let written = name.split_once(".prototype").map_or(name, |(_, member)| member);
    failure.excerpt.as_ref().is_some_and(|Excerpt { location, first_line, lines }| {
        let line = lines.get(location.line.saturating_sub(*first_line) as usize);
        line.is_some_and(|line| is_undefined(written, message, line, location.column))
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
            host: None,
        };
        explain(&Failure { excerpt, ..Failure::from_message(message) }, &vm)
    }

    #[test]
    fn names_the_method_and_the_pinned_engine() {
        assert_eq!(
            hint(NOT_A_FUNCTION, "Object.groupBy()", 8, Some("250829098.0.17")).unwrap(),
            "`Object.groupBy` does not exist in Hermes 250829098"
        );
    }

    #[test]
    fn names_the_patch_release_that_adds_a_method() {
        assert_eq!(
            hint(NOT_A_FUNCTION, "Promise.try(a)", 9, Some("250829098.0.10")).unwrap(),
            "`Promise.try` does not exist in Hermes 250829098.0.10; it came in 250829098.0.14"
        );
    }

    #[test]
    fn blames_the_stand_in_only_for_what_the_pinned_engine_does_otherwise() {
        let message = "TypeError: Restricted in strict mode";
        let for_v1 = hint(message, "", 1, Some("250829098.0.17")).unwrap();
        assert!(for_v1.starts_with("The VM is the likely cause"), "{for_v1}");
        assert_eq!(hint(message, "", 1, Some("0.14.1")), None);
    }

    #[test]
    fn a_number_that_is_not_a_date_gets_no_hint_about_dates() {
        assert!(hint("Received: NaN", "expect(Date.parse(text))", 1, None).is_some());
        assert_eq!(hint("Received: NaN", "expect(total)", 1, None), None);
    }

    #[test]
    fn a_buffer_that_does_not_fit_names_the_limit() {
        let message = "RangeError: Cannot allocate a data block for the ArrayBuffer";
        assert!(hint(message, "", 1, None).unwrap().contains("--memory-limit"));
    }

    #[test]
    fn names_a_missing_global() {
        let message = "ReferenceError: Property 'structuredClone' doesn't exist";
        let hint = hint(message, "", 1, None).unwrap();
        assert!(hint.starts_with("`structuredClone` does not exist in Hermes 0.12.0"), "{hint}");
        assert!(hint.contains("install it at start-up"), "{hint}");
    }

    #[test]
    fn says_when_only_the_stand_in_may_lack_it() {
        let hint = hint(NOT_A_FUNCTION, "Math.sumPrecise(a)", 6, Some("260318099.0.9")).unwrap();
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
