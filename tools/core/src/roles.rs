//! Code is either tooling, which may use Node's globals, or the app, which sees only a device's.

use std::fmt::Write;

use crate::{
    gaps::missing_member,
    names,
    result::{Failure, StackFrame},
};

/// The globals of Node that a device may lack. Tooling gets them as bindings in its own scope.
pub const NODE_GLOBALS: &[&str] = &[
    "AbortController",
    "AbortSignal",
    "Blob",
    "BroadcastChannel",
    "Buffer",
    "ByteLengthQueuingStrategy",
    "CompressionStream",
    "CountQueuingStrategy",
    "CustomEvent",
    "DOMException",
    "DecompressionStream",
    "Document",
    "Event",
    "EventTarget",
    "File",
    "FinalizationRegistry",
    "FormData",
    "Headers",
    "MessageChannel",
    "MessageEvent",
    "MessagePort",
    "ReadableByteStreamController",
    "ReadableStream",
    "ReadableStreamBYOBReader",
    "ReadableStreamBYOBRequest",
    "ReadableStreamDefaultController",
    "ReadableStreamDefaultReader",
    "Request",
    "Response",
    "TextDecoder",
    "TextDecoderStream",
    "TextEncoder",
    "TextEncoderStream",
    "TransformStream",
    "TransformStreamDefaultController",
    "URL",
    "URLSearchParams",
    "WebAssembly",
    "WritableStream",
    "WritableStreamDefaultController",
    "WritableStreamDefaultWriter",
    "XMLHttpRequestUpload",
    "atob",
    "btoa",
    "crypto",
    "fetch",
    "process",
    "structuredClone",
];

/// Node gives these to each module, and Metro does not.
pub const MODULE_PATHS: [&str; 2] = ["__dirname", "__filename"];

/// These have fewer members on a device than in Node, as any of [`NODE_GLOBALS`] may.
const LESSER_OBJECTS: [&str; 3] = ["Intl", "module", "require"];

/// The last parameter of a module's wrapper: Node's globals for tooling, and nothing for the app.
pub const SCOPE_PARAMETER: &str = "__nodeGlobals";

/// Explains a failure that comes from the app's use of one of Node's globals, or of a member that
/// a device's lacks. `app_importer` names, for a package or a helper, a module of the app that
/// leads to it. `app_source` gives the text of a module that is not tooling.
pub fn explain(
    failure: &Failure,
    app_importer: impl Fn(&str) -> Option<String>,
    app_source: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let Some(StackFrame::Source { location, .. }) = failure.stack.first() else { return None };
    // A crash in start-up comes with the hint for the place where it happened.
    if failure.message.starts_with("Error: The app crashes as it starts") {
        return None;
    }
    let module = &location.path;
    let is_missing =
        |name: &&&str| failure.message.contains(&format!("Property '{name}' doesn't exist"));
    let global = NODE_GLOBALS.iter().chain(&MODULE_PATHS).find(is_missing);
    let name = global.map(ToString::to_string).or_else(|| {
        let source = app_source(module)?;
        let line = source
            .trim_start_matches('\u{feff}')
            .lines()
            .nth(location.line.checked_sub(1)? as usize)?;
        let mut owners = NODE_GLOBALS.iter().chain(&LESSER_OBJECTS);
        owners.find_map(|owner| missing_member(owner, &failure.message, line, location.column))
    })?;
    let reason = match app_importer(module) {
        Some(importer) => format!("the app's {importer} imports it, directly or not"),
        None if names::is_first_party(module) => {
            "it is not a test, a setup file, a mock or a test helper".into()
        }
        None => "the app's code loaded it".into(),
    };
    let owner = name.split('.').next()?;
    let mut hint = format!("A device has no `{name}`, and {module} counts as the app: {reason}.");
    if owner == "Intl" || NODE_GLOBALS.contains(&owner) {
        hint += "\n- If the app needs it, import a polyfill in the app's entry file.";
        _ = write!(
            hint,
            "\n- If something else installs it, add \"{name}\" to `polyfills` in Argus's config."
        );
    }
    // Tooling shares the device's own objects, and so lacks the same members.
    if global.is_some() || ["module", "process", "require"].contains(&owner) {
        hint += "\n- If only tests use this code, add the project's file to `tooling` in Argus's config.";
    }
    Some(hint)
}

/// Under Jest `navigator.product` is undefined, and some code takes that to mean that it is being tested.
pub fn explain_device_check(
    failure: &Failure,
    app_source: impl Fn(&str) -> Option<String>,
) -> Option<String> {
    let module = &failure.stack.first()?.location()?.path;
    let source = app_source(module)?;
    let has_check =
        ["navigator.product", "navigator?.product"].iter().any(|it| source.contains(it));
    has_check.then(|| {
        format!(
            "{module} reads `navigator.product`, which is 'ReactNative' as on a device, and undefined under Jest.\n\
             - If it then calls native code, mock that.\n\
             - To take Jest's way through it, put `delete navigator.product` in a setup file."
        )
    })
}
