//! Hermes V1. The rows hold for the branch 250829098.

use super::{Gaps, Wrong, never, until};

/// Hermes's development tree has these, so the next branch is taken to have them.
const MARCH_2026: &str = "260318099";

pub(super) const GAPS: Gaps = Gaps {
    missing: &[
        until(MARCH_2026, "Iterator"),
        until(MARCH_2026, "Map.groupBy"),
        until(MARCH_2026, "Object.groupBy"),
        until(MARCH_2026, "TextDecoder"),
        never("Array.fromAsync"),
        never("Array.prototype.toSorted"),
        never("Atomics"),
        never("FinalizationRegistry"),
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
