//! Counts the statements, functions and branches that Istanbul counts, in the source as written.

mod hints;
mod instrument;
mod sites;

use argus_core::coverage::CoverageMap;
use swc_core::{
    common::DUMMY_SP,
    ecma::{
        ast::{Ident, Program, Stmt, VarDeclKind},
        visit::VisitMutWith,
    },
};

use self::{
    hints::{Hints, ignored_lines},
    instrument::Instrument,
    sites::{Sites, number},
};
use crate::{
    CoverageComments,
    build::{Scopes, declare, string},
    mappings::Origins,
    parse::Parsed,
    source::Source,
};

/// Returns the map and the statement that must come before all others, or `None` for a file that
/// asks to be ignored.
pub(crate) fn instrument(
    parsed: &mut Parsed,
    source: &Source,
    origins: &Origins,
    comments: CoverageComments,
    scopes: Scopes,
) -> Option<(CoverageMap, Stmt)> {
    let hints = Hints::find(&parsed.comments, source, comments.provider)?;
    let ignored_lines = &ignored_lines(comments);
    let variable = Ident::new_private("_coverage".into(), DUMMY_SP);
    let count = |program: &mut Program, first_function, first_arm| {
        let map = CoverageMap::default();
        let variable = variable.clone();
        let sites = Sites {
            source,
            origins,
            ignored_lines,
            variable,
            map,
            first_function,
            next_arm: first_arm,
        };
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
