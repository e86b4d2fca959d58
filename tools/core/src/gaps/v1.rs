//! Hermes V1. The releases that add a built-in were read from the source of each tag.

use super::{Gaps, Wrong, never, until};

pub(super) const WITH_PROMISE_TRY: &str = "250829098.0.14";
const MARCH_2026: &str = "260318099";

pub(super) const GAPS: Gaps = Gaps {
    missing: &[
        until(WITH_PROMISE_TRY, "Promise.try"),
        until(WITH_PROMISE_TRY, "Promise.withResolvers"),
        until(MARCH_2026, "FinalizationRegistry"),
        until(MARCH_2026, "Iterator"),
        until(MARCH_2026, "Map.groupBy"),
        until(MARCH_2026, "Math.sumPrecise"),
        until(MARCH_2026, "Object.groupBy"),
        until(MARCH_2026, "TextDecoder"),
        never("Array.fromAsync"),
        never("Array.prototype.toSorted"),
        never("Atomics"),
        never("Intl.DisplayNames"),
        never("Intl.ListFormat"),
        never("Intl.Locale"),
        never("Intl.PluralRules"),
        never("Intl.RelativeTimeFormat"),
        never("Intl.Segmenter"),
        never("SharedArrayBuffer"),
        never("WebAssembly"),
        never("structuredClone"),
    ],
    wrong: &[
        Wrong {
            expression: "new Intl.NumberFormat('en-US').format(1234.5)",
            right_answer: "1,234.5",
        },
        Wrong { expression: "(1234.5).toLocaleString('de-DE')", right_answer: "1.234,5" },
        Wrong {
            expression: "new Date(0).toLocaleTimeString('en-US', { timeZoneName: 'short' }).slice(0, 8)",
            right_answer: "12:00:00",
        },
        Wrong {
            expression: "new Intl.DateTimeFormat('en-US').formatToParts(0)[0].type",
            right_answer: "month",
        },
        Wrong { expression: "'i'.toLocaleUpperCase()", right_answer: "I" },
        Wrong { expression: "'I'.toLocaleLowerCase('tr')", right_answer: "ı" },
    ],
};
