//! Writes a snapshot file with the bytes that Jest would.

use std::fmt::Write;

use argus_core::{config::Dialect, snapshot::Entries};

use crate::order::sort_key;

pub(crate) fn header(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Jest29 => "// Jest Snapshot v1, https://goo.gl/fbAQLP",
        Dialect::Jest30 => "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing",
        Dialect::Vitest => "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html",
    }
}

pub(crate) fn print(header: &str, entries: &Entries) -> String {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_cached_key(|(key, _)| sort_key(key));
    let mut out = format!("{header}\n");
    for (key, value) in entries {
        let _ = writeln!(out, "\nexports[`{}`] = `{}`;", escape(key), escape(value));
    }
    out
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('`', "\\`").replace("${", "\\${").replace('\r', "\\r")
}
