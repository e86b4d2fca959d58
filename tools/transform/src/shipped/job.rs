//! What every pass over a shipped module knows.

use argus_core::syntax::{Shipped, SyntaxConfig};
use swc_core::{common::Span, ecma::ast::Expr};

use crate::{
    build::{Scopes, string},
    source::Source,
};

/// A place, and why a build stops there.
pub(crate) type Refusal = (Span, String);

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub metro: &'a Shipped,
    /// The project's, for Metro gives every file to its Babel.
    pub syntax: &'a SyntaxConfig,
    pub source: &'a Source<'a>,
    pub scopes: Scopes,
}

impl Job<'_> {
    pub(super) fn error(self, span: Span, reason: &str) -> Expr {
        let message = format!("{}:{}: {reason}", self.source.name, self.source.line(span));
        let mut error = self.scopes.expr("new SyntaxError($0)", &[string(&message)]);
        error.set_span(span);
        error
    }

    /// Babel writes `var name = exports.name = value`, in which Metro sees no constant or module.
    pub(super) fn hides_exported_values(self) -> bool {
        !self.metro.import_support
    }
}
