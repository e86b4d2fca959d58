//! The places that are counted.

use std::collections::HashSet;

use argus_core::coverage::{BranchSite, CoverageMap, FunctionSite, Point, Range};
use swc_core::{
    common::{DUMMY_SP, Span},
    ecma::{
        ast::{Expr, Ident, UpdateExpr, UpdateOp},
        utils::ExprFactory,
    },
};

use crate::{
    mappings::Origins,
    source::{Source, narrow},
};

pub(super) fn number(value: usize) -> Expr {
    f64::from(narrow(value)).into()
}

/// Adds places to the map, and gives the expressions that count them. Code that the user did not
/// write gets none.
pub(super) struct Sites<'a> {
    pub(super) source: &'a Source<'a>,
    pub(super) origins: &'a Origins,
    /// Nothing that starts on one of these lines is counted.
    pub(super) ignored_lines: &'a HashSet<usize>,
    pub(super) variable: Ident,
    pub(super) map: CoverageMap,
    pub(super) first_function: usize,
    pub(super) next_arm: usize,
}

impl Sites<'_> {
    pub(super) fn statement(&mut self, span: Span) -> Option<Expr> {
        self.map.statements.push(self.range(span).filter(|it| self.is_counted(*it))?);
        Some(self.counter(self.map.statements.len() - 1))
    }

    pub(super) fn function(
        &mut self,
        name: Option<&Ident>,
        whole: Span,
        body: Span,
    ) -> Option<Expr> {
        let index = self.map.functions.len();
        let start = self.range(whole).filter(|it| self.is_counted(*it))?.start;
        let first_character = Range { start, end: Point { column: start.column + 1, ..start } };
        self.map.functions.push(FunctionSite {
            name: name.map_or_else(|| format!("(anonymous_{index})"), |name| name.sym.to_string()),
            declaration: name.and_then(|name| self.range(name.span)).unwrap_or(first_character),
            body: self.range(body)?,
        });
        Some(self.counter(self.first_function + index))
    }

    /// One answer for each of `arms`, of which the ignored ones are `None`.
    pub(super) fn branch(
        &mut self,
        kind: &str,
        span: Span,
        arms: &[Option<Span>],
    ) -> Vec<Option<Expr>> {
        let Some(range) = self.range(span) else { return vec![None; arms.len()] };
        let mut site = BranchSite { kind: kind.to_owned(), range, arms: Vec::new() };
        let count = |arm: &Option<Span>| {
            site.arms.push(
                Some(self.range((*arm)?).unwrap_or(range)).filter(|it| self.is_counted(*it))?,
            );
            self.next_arm += 1;
            Some(self.counter(self.next_arm - 1))
        };
        let counters = arms.iter().map(count).collect();
        if !site.arms.is_empty() {
            self.map.branches.push(site);
        }
        counters
    }

    fn range(&self, span: Span) -> Option<Range> {
        self.origins.of_range(self.source.range(span)?)
    }

    fn is_counted(&self, range: Range) -> bool {
        !self.ignored_lines.contains(&(range.start.line as usize))
    }

    fn counter(&self, index: usize) -> Expr {
        let arg = self.variable.clone().computed_member(number(index)).into();
        UpdateExpr { span: DUMMY_SP, op: UpdateOp::PlusPlus, prefix: false, arg }.into()
    }
}
