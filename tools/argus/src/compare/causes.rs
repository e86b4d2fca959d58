//! Guesses why a test that passes on Node fails on Hermes, from the failure's message.

/// The first row that has one of its signs in the message answers.
const CAUSES: [(&[&str], &str); 4] = [
    (
        &["Invalid Date", "Invalid time value", "Date value out of", "NaN"],
        "a date that Hermes cannot parse, such as 2024/01/31; write it in ISO 8601, as 2024-01-31",
    ),
    (&["[bytecode]"], "Hermes keeps no source, so `toString()` of a function does not show it"),
    (&["Maximum call stack size"], "Hermes allows less recursion through built-ins than Node does"),
    (
        &["Cannot read properties of", "is not defined", "Unexpected token", "is not iterable"],
        "the test expects V8's wording of an error, and Hermes has its own",
    ),
];

pub(super) fn guess(message: &str) -> Option<String> {
    let row = CAUSES.iter().find(|(signs, _)| signs.iter().any(|sign| message.contains(sign)));
    row.map(|(_, cause)| (*cause).to_owned())
}
