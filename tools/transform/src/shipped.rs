//! Does to a module what Metro's release build does, in Metro's order.

mod dependencies;
mod fold;
mod inline_constants;
mod inline_requires;
mod job;
mod values;

use argus_core::syntax::Construct;
use swc_core::{
    common::Span,
    ecma::ast::{ModuleItem, Stmt, ThrowStmt},
};

use self::{dependencies::collect, fold::fold, inline_requires::inline_requires, job::Refusal};
pub(crate) use self::{inline_constants::inline_constants, job::Job};
use crate::{
    Imports,
    parse::Parsed,
    refusals::{self, find_constructs},
    requests::source_of,
};

impl Job<'_> {
    /// What Babel refuses, even in code that never runs.
    pub(crate) fn refused_by_babel(self, parsed: &Parsed) -> Vec<Refusal> {
        let mut found = find_constructs(&parsed.program, parsed.language.is_typescript());
        found.retain(|&(_, construct)| match construct {
            Construct::ImportMeta => self.metro.is_expo && self.syntax.refuses(construct),
            _ => !construct.is_unknown_to_hermes() && self.syntax.refuses(construct),
        });
        let explain = |it| format!("Metro refuses this module. {}", refusals::explain(it));
        found.into_iter().map(|(span, construct)| (span, explain(construct))).collect()
    }

    fn refused_by_hermes(self, body: &Vec<Stmt>) -> impl Iterator<Item = Refusal> {
        let mut found = find_constructs(body, false);
        found.retain(|&(_, construct)| match construct {
            Construct::ImportMeta | Construct::SloppyCode | Construct::TopLevelAwait => true,
            // A project without a Babel config has React Native's preset, which lowers none.
            _ if self.syntax.refused.is_empty() => construct.is_unknown_to_hermes(),
            _ => construct.is_unknown_to_hermes() && self.syntax.refuses(construct),
        });
        let explain = |it| format!("`hermesc` refuses this module. {}", refusals::explain(it));
        found.into_iter().map(move |(span, construct)| (span, explain(construct)))
    }

    /// Takes the module as CommonJS. A module that is refused becomes the throw that says so.
    pub(crate) fn finish(
        self,
        body: &mut Vec<Stmt>,
        import_spans: &[Span],
        mut refusals: Vec<Refusal>,
    ) -> Imports {
        // Expo folds first, so a `require` that a constant chooses is inlined too.
        if self.metro.is_expo {
            fold(body, self);
            inline_requires(body, import_spans, self);
        } else {
            inline_requires(body, import_spans, self);
            fold(body, self);
        }
        refusals.extend(self.refused_by_hermes(body));
        let mut imports = collect(body, import_spans, &mut refusals, self);
        refusals.sort_by_key(|(span, _)| span.lo);
        if let Some((span, reason)) = refusals.first() {
            *body = vec![ThrowStmt { span: *span, arg: self.error(*span, reason).into() }.into()];
        }
        let errors = refusals.into_iter().map(|(span, reason)| self.source.error(span, reason));
        imports.refusals = errors.collect();
        imports
    }
}

/// The `require` that an import or an export becomes has the span of its specifier.
pub(crate) fn import_spans(items: &[ModuleItem]) -> Vec<Span> {
    items.iter().filter_map(|item| Some(source_of(item.as_module_decl()?)?.span)).collect()
}
