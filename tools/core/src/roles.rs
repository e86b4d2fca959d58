//! Code is either tooling, which may use Node's globals, or the app, which sees only a device's.

use crate::{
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
    "structuredClone",
];

/// The last parameter of a module's wrapper: Node's globals for tooling, and nothing for the app.
pub const SCOPE_PARAMETER: &str = "__nodeGlobals";

/// Explains a failure that comes from the app's use of one of Node's globals. `app_importer`
/// names, for a package or a helper, a module of the app that leads to it.
pub fn explain(failure: &Failure, app_importer: impl Fn(&str) -> Option<String>) -> Option<String> {
    let is_missing =
        |name: &&&str| failure.message.contains(&format!("Property '{name}' doesn't exist"));
    let name = NODE_GLOBALS.iter().find(is_missing)?;
    let Some(StackFrame::Source { location, .. }) = failure.stack.first() else { return None };
    let module = &location.path;
    let reason = match app_importer(module) {
        Some(importer) => format!("the app's {importer} imports it, directly or not"),
        None if names::is_first_party(module) => {
            "it is not a test, a setup file, a mock or a test helper".into()
        }
        None => "the app's code loaded it".into(),
    };
    Some(format!(
        "A device has no `{name}`, and {module} counts as the app: {reason}.\n\
         - If the app needs it, import a polyfill in the app's entry file.\n\
         - If the app already installs it, add \"{name}\" to `polyfills` in Argus's config.\n\
         - If only tests use this code, add the project's file to `tooling` in Argus's config."
    ))
}
