//! Runs swc so that deep input, its diagnostics and its panics all come back as errors.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
    sync::{Once, mpsc},
};

use swc_core::{
    common::{
        DUMMY_SP, GLOBALS, Globals, Span,
        errors::{DiagnosticBuilder, Emitter, HANDLER, Handler},
    },
    ecma::transforms::base::helpers::{HELPERS, Helpers},
};

use crate::{TransformError, limits, module::LEFT_TO_BABEL, source::Source, stack::stack_needed};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
}

struct Errors(mpsc::Sender<(Span, String)>);

impl Emitter for Errors {
    fn emit(&mut self, diagnostic: &mut DiagnosticBuilder<'_>) {
        if diagnostic.is_error() {
            let span = diagnostic.span.primary_span().unwrap_or(DUMMY_SP);
            self.0.send((span, diagnostic.message())).expect("the receiver outlives the handler");
        }
    }
}

/// Fails the file. The work goes on, and the first such error takes the place of its outcome.
pub(crate) fn refuse(span: Span, message: &str) {
    HANDLER.with(|handler| handler.span_err(span, message));
}

/// For a pass that stands in for a Babel plugin, and meets what it cannot do just as that would.
pub(crate) fn leave_to_babel(span: Span, what: &str) {
    refuse(span, &format!("{LEFT_TO_BABEL} {what}."));
}

pub(crate) fn guarded<T>(
    name: &str,
    text: &str,
    work: impl FnOnce(&Source) -> Result<T, TransformError>,
) -> Result<T, TransformError> {
    limits::check_size(text)?;
    let source = Source::new(name, text);
    let stack = stack_needed(&source)?;
    let (sender, errors) = mpsc::channel();
    let handler = Handler::with_emitter(false, false, Box::new(Errors(sender)));
    let in_swc = || {
        GLOBALS.set(&Globals::new(), || {
            HELPERS.set(&Helpers::new(true), || HANDLER.set(&handler, || work(&source)))
        })
    };
    let outcome = catch_quietly(|| stacker::maybe_grow(stack, stack, in_swc));
    if let Ok((span, message)) = errors.try_recv() {
        return Err(source.error(span, message));
    }
    outcome.unwrap_or_else(|reason| {
        let message =
            format!("The compiler failed on this file, which is a bug in Argus: {reason}");
        Err(TransformError { message, position: None })
    })
}

fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !CATCHING.get() {
                print(info);
            }
        }));
    });
    CATCHING.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(false);
    outcome.map_err(|payload| {
        let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
        literal.or_else(|| payload.downcast_ref::<String>().cloned()).unwrap_or_default()
    })
}
