//! Lays the counts that Jest took with Istanbul's map of a module on Argus's map of it.
//!
//! The two follow the same rules, but number their sites differently, and may disagree on a column,
//! as over a bracket. A count that finds no site is dropped, so nothing is wrongly called covered.

use std::collections::BTreeMap;

use argus_core::coverage::{CoverageMap, Point, Range};

/// What a counter counts, apart from its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind<'a> {
    Statement,
    Function,
    Arm { branch: &'a str, arm: usize },
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    start: Point,
    end: Point,
    counter: usize,
}

/// The counters of `to`, given those of `from`.
pub(super) fn project(counters: &[u64], from: &CoverageMap, to: &CoverageMap) -> Vec<u64> {
    let (from, to) = (sites_by_line(from), sites_by_line(to));
    let mut projected = vec![0; to.values().map(Vec::len).sum()];
    for (line, targets) in &to {
        let Some(sources) = from.get(line) else { continue };
        for (place, target) in targets.iter().enumerate() {
            let source = if sources.len() == targets.len() {
                Some(&sources[place])
            } else {
                sources.iter().find(|site| (site.start, site.end) == (target.start, target.end))
            };
            let count = source.and_then(|site| counters.get(site.counter));
            projected[target.counter] = count.copied().unwrap_or(0);
        }
    }
    projected
}

/// The sites of each kind that start on each line, from left to right.
fn sites_by_line(map: &CoverageMap) -> BTreeMap<(Kind<'_>, u32), Vec<Site>> {
    let statements = map.statements.iter().map(|range| (Kind::Statement, *range));
    let functions = map.functions.iter().map(|site| (Kind::Function, site.body));
    let arms = map.branches.iter().flat_map(|site| {
        (0..site.arms.len()).map(|arm| (Kind::Arm { branch: &site.kind, arm }, site.range))
    });
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for (counter, (kind, Range { start, end })) in
        statements.chain(functions).chain(arms).enumerate()
    {
        lines.entry((kind, start.line)).or_default().push(Site { start, end, counter });
    }
    for sites in lines.values_mut() {
        sites.sort();
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each statement is a line and a column, and is one column wide.
    fn map(statements: &[(u32, u32)]) -> CoverageMap {
        let range = |&(line, column)| Range {
            start: Point { line, column },
            end: Point { line, column: column + 1 },
        };
        CoverageMap { statements: statements.iter().map(range).collect(), ..CoverageMap::default() }
    }

    #[test]
    fn sites_pair_from_left_to_right_where_a_line_has_as_many() {
        let (from, to) = (map(&[(1, 9), (1, 0), (2, 0)]), map(&[(2, 0), (1, 0), (1, 10)]));
        assert_eq!(project(&[5, 6, 7], &from, &to), [7, 6, 5]);
    }

    #[test]
    fn a_site_that_jest_lacks_stays_uncovered() {
        let (from, to) = (map(&[(1, 4)]), map(&[(1, 0), (1, 4), (2, 0)]));
        assert_eq!(project(&[3], &from, &to), [0, 3, 0]);
    }
}
