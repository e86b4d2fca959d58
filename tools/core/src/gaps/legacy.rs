//! Legacy Hermes. The rows hold for 0.12.0; the releases that add a built-in were read from the
//! source of each tag up to 0.17.0.

use super::missing::{Missing, never, until};

// These rank just before the dated releases for each React Native.
const RN_0_71: &str = "0.13.0.71";
pub(super) const RN_0_72: &str = "0.13.0.72";
const RN_0_74: &str = "0.13.0.74";

pub(super) const MISSING: &[Missing] = &[
    until(RN_0_72, "AggregateError"),
    until(RN_0_71, "Array.prototype.at"),
    until(RN_0_71, "Promise.allSettled"),
    until(RN_0_71, "Promise.any"),
    until(RN_0_71, "String.prototype.at"),
    until(RN_0_74, "Array.prototype.toReversed"),
    until(RN_0_74, "Array.prototype.toSpliced"),
    until(RN_0_74, "Array.prototype.with"),
    until(RN_0_74, "TextEncoder"),
    until(RN_0_74, "atob"),
    until(RN_0_74, "btoa"),
    never("Array.fromAsync"),
    never("Array.prototype.toSorted"),
    never("Atomics"),
    never("Error.isError"),
    never("FinalizationRegistry"),
    never("Intl.DisplayNames"),
    never("Intl.ListFormat"),
    never("Intl.Locale"),
    never("Intl.PluralRules"),
    never("Intl.RelativeTimeFormat"),
    never("Intl.Segmenter"),
    never("Iterator"),
    never("Map.groupBy"),
    never("Math.sumPrecise"),
    never("Object.groupBy"),
    never("Promise.try"),
    never("Promise.withResolvers"),
    never("Set.prototype.difference"),
    never("Set.prototype.intersection"),
    never("Set.prototype.isDisjointFrom"),
    never("Set.prototype.isSubsetOf"),
    never("Set.prototype.isSupersetOf"),
    never("Set.prototype.symmetricDifference"),
    never("Set.prototype.union"),
    never("SharedArrayBuffer"),
    never("String.prototype.isWellFormed"),
    never("String.prototype.toWellFormed"),
    never("TextDecoder"),
    never("WebAssembly"),
    never("structuredClone"),
];
