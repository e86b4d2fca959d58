//! Counts the statements, functions and branches that Istanbul counts, in the source as written.

mod hints;
mod instrument;

use argus_core::coverage::{BranchSite, CoverageMap, FunctionSite, Point, Range};
use swc_core::{
    common::{DUMMY_SP, Span},
    ecma::{
        ast::{Expr, Ident, Program, Stmt, UpdateExpr, UpdateOp, VarDeclKind},
        utils::ExprFactory,
        visit::VisitMutWith,
    },
};

use self::{hints::Hints, instrument::Instrument};
use crate::{
    build::{Scopes, declare, string},
    mappings::Origins,
    parse::Parsed,
    source::{Source, narrow},
};

/// Returns the map and the statement that must come before all others, or `None` for a file that
/// asks to be ignored.
pub(crate) fn instrument(
    parsed: &mut Parsed,
    source: &Source,
    origins: &Origins,
    scopes: Scopes,
) -> Option<(CoverageMap, Stmt)> {
    let hints = Hints::find(&parsed.comments, source)?;
    let variable = Ident::new_private("_coverage".into(), DUMMY_SP);
    let count = |program: &mut Program, first_function, first_arm| {
        let map = CoverageMap::default();
        let variable = variable.clone();
        let sites = Sites { source, origins, variable, map, first_function, next_arm: first_arm };
        let mut pass = Instrument::new(sites, &hints);
        program.visit_mut_with(&mut pass);
        pass.sites
    };
    // A counter's index depends on how many statements and functions there are in all.
    let totals = count(&mut parsed.program.clone(), 0, 0).map;
    let statements = totals.statements.len();
    let sites = count(&mut parsed.program, statements, statements + totals.functions.len());
    let arguments = [string(source.name), number(sites.next_arm)];
    let counters = scopes.expr("globalThis.__argusCoverage($0, $1)", &arguments);
    Some((sites.map, declare(VarDeclKind::Var, variable, counters)))
}

fn number(value: usize) -> Expr {
    f64::from(narrow(value)).into()
}

/// Adds places to the map, and gives the expressions that count them. Code that the user did not
/// write gets none.
struct Sites<'a> {
    source: &'a Source<'a>,
    origins: &'a Origins,
    variable: Ident,
    map: CoverageMap,
    first_function: usize,
    next_arm: usize,
}

impl Sites<'_> {
    fn statement(&mut self, span: Span) -> Option<Expr> {
        self.map.statements.push(self.range(span)?);
        Some(self.counter(self.map.statements.len() - 1))
    }

    fn function(&mut self, name: Option<&Ident>, whole: Span, body: Span) -> Option<Expr> {
        let index = self.map.functions.len();
        let start = self.range(whole)?.start;
        let first_character = Range { start, end: Point { column: start.column + 1, ..start } };
        self.map.functions.push(FunctionSite {
            name: name.map_or_else(|| format!("(anonymous_{index})"), |name| name.sym.to_string()),
            declaration: name.and_then(|name| self.range(name.span)).unwrap_or(first_character),
            body: self.range(body)?,
        });
        Some(self.counter(self.first_function + index))
    }

    /// One answer for each of `arms`, of which the ignored ones are `None`.
    fn branch(&mut self, kind: &str, span: Span, arms: &[Option<Span>]) -> Vec<Option<Expr>> {
        let Some(range) = self.range(span) else { return vec![None; arms.len()] };
        let mut site = BranchSite { kind: kind.to_owned(), range, arms: Vec::new() };
        let count = |arm: &Option<Span>| {
            site.arms.push(self.range((*arm)?).unwrap_or(range));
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

    fn counter(&self, index: usize) -> Expr {
        let arg = self.variable.clone().computed_member(number(index)).into();
        UpdateExpr { span: DUMMY_SP, op: UpdateOp::PlusPlus, prefix: false, arg }.into()
    }
}
