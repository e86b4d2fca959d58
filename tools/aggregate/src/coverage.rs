//! The coverage of a run: every file's counters, summed over the tests and laid on its map.

mod html;
mod istanbul;
mod lcov;
mod measures;
mod projection;
mod reporters;
mod table;
#[cfg(test)]
mod tests;
mod threshold;
mod xml;

use std::{collections::BTreeMap, fmt, iter::Sum};

use argus_core::{
    coverage::{BranchSite, CoverageMap, FunctionSite, Range},
    names,
    result::FileResult,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::{measures::Measures, reporters::Reporters, threshold::Thresholds};
use crate::{ReportError, terminal::Tone};

/// Maps by module name, besides those that the results carry.
#[derive(Clone, Debug, Default)]
pub struct CoverageMaps {
    /// Reported if some test loaded them.
    pub loadable: BTreeMap<String, CoverageMap>,
    /// Reported in any case.
    pub required: BTreeMap<String, CoverageMap>,
    /// No other module is reported, if this is given.
    pub only: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Coverage {
    files: BTreeMap<String, FileCoverage>,
}

impl Coverage {
    pub fn of(results: &[FileResult], maps: CoverageMaps) -> Result<Self, ReportError> {
        let CoverageMaps { loadable, required, only } = maps;
        let mut files = BTreeMap::new();
        // Where both runners ran a module, Argus's map of it is the one that is reported.
        let (of_jest, of_hermes): (Vec<_>, Vec<_>) =
            results.iter().partition(|result| result.jest_version.is_some());
        for result in of_hermes {
            for (name, counters) in &result.coverage {
                let own = result.coverage_maps.get(name);
                let Some(map) = own.or(loadable.get(name)).or(required.get(name)) else { continue };
                let file = FileCoverage::entry(&mut files, name, map, Origin::Hermes);
                if file.counters.len() != counters.len() || own.is_some_and(|own| *own != file.map)
                {
                    return Err(ReportError::CoverageMismatch(name.clone()));
                }
                file.add(counters);
            }
        }
        for result in of_jest {
            for (name, counters) in &result.coverage {
                let Some(own) = result.coverage_maps.get(name) else { continue };
                let file = FileCoverage::entry(&mut files, name, own, Origin::Jest);
                file.add(&projection::project(counters, own, &file.map));
            }
        }
        let carried = results.iter().flat_map(|result| &result.coverage_maps);
        for (name, map) in required.iter().chain(carried) {
            FileCoverage::entry(&mut files, name, map, Origin::Untested);
        }
        files.retain(|name, _| only.as_ref().is_none_or(|only| only.contains(name)));
        Ok(Self { files })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn summary(&self) -> Summary {
        self.files.values().map(FileCoverage::summary).sum()
    }

    /// The files of each folder, by their full names.
    fn folders(&self) -> BTreeMap<&str, Vec<(&str, &FileCoverage)>> {
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for (name, file) in &self.files {
            folders.entry(names::parent(name)).or_default().push((name.as_str(), file));
        }
        folders
    }
}

fn base_name(name: &str) -> &str {
    name.rsplit_once('/').map_or(name, |(_, base)| base)
}

/// Whose map a module's counters follow. Of several, the first is the one that is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Origin {
    Hermes,
    Jest,
    Untested,
}

#[derive(Debug, Serialize, Deserialize)]
struct FileCoverage {
    origin: Origin,
    map: CoverageMap,
    /// As many as the map has places.
    counters: Vec<u64>,
}

impl FileCoverage {
    fn untested(map: CoverageMap, origin: Origin) -> Self {
        let arms: usize = map.branches.iter().map(|branch| branch.arms.len()).sum();
        Self { counters: vec![0; map.statements.len() + map.functions.len() + arms], map, origin }
    }

    /// The coverage of `name`, which starts from `map` if it is new.
    fn entry<'a>(
        files: &'a mut BTreeMap<String, Self>,
        name: &str,
        map: &CoverageMap,
        origin: Origin,
    ) -> &'a mut Self {
        files.entry(name.to_owned()).or_insert_with(|| Self::untested(map.clone(), origin))
    }

    fn add(&mut self, counters: &[u64]) {
        for (sum, count) in self.counters.iter_mut().zip(counters) {
            *sum = sum.saturating_add(*count);
        }
    }

    fn statements(&self) -> impl Iterator<Item = (&Range, u64)> {
        self.map.statements.iter().zip(self.counters.iter().copied())
    }

    fn functions(&self) -> impl Iterator<Item = (&FunctionSite, u64)> {
        self.map.functions.iter().zip(self.counters[self.map.statements.len()..].iter().copied())
    }

    fn branches(&self) -> impl Iterator<Item = (&BranchSite, &[u64])> {
        let mut rest = &self.counters[self.map.statements.len() + self.map.functions.len()..];
        self.map.branches.iter().map(move |branch| {
            let arms;
            (arms, rest) = rest.split_at(branch.arms.len());
            (branch, arms)
        })
    }

    /// As in Istanbul, a line has the highest count of the statements that start on it.
    fn lines(&self) -> BTreeMap<u32, u64> {
        let mut lines = BTreeMap::new();
        for (range, count) in self.statements() {
            let hits = lines.entry(range.start.line).or_default();
            *hits = count.max(*hits);
        }
        lines
    }

    /// The arms of the branches that start on each line.
    fn branch_lines(&self) -> BTreeMap<u32, Ratio> {
        let mut lines = BTreeMap::<_, Ratio>::new();
        for (branch, arms) in self.branches() {
            lines.entry(branch.range.start.line).or_default().add(Ratio::of(arms.iter().copied()));
        }
        lines
    }

    fn summary(&self) -> Summary {
        Summary {
            statements: Ratio::of(self.statements().map(|(_, count)| count)),
            branches: Ratio::of(self.branches().flat_map(|(_, arms)| arms).copied()),
            functions: Ratio::of(self.functions().map(|(_, count)| count)),
            lines: Ratio::of(self.lines().into_values()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Summary {
    statements: Ratio,
    branches: Ratio,
    functions: Ratio,
    lines: Ratio,
}

impl Summary {
    const METRICS: [&str; 4] = ["statements", "branches", "functions", "lines"];

    fn metrics(&self) -> impl Iterator<Item = (&'static str, Ratio)> + use<> {
        Self::METRICS.into_iter().zip([self.statements, self.branches, self.functions, self.lines])
    }
}

impl Sum for Summary {
    fn sum<I: Iterator<Item = Self>>(summaries: I) -> Self {
        let mut sum = Self::default();
        for summary in summaries {
            sum.statements.add(summary.statements);
            sum.branches.add(summary.branches);
            sum.functions.add(summary.functions);
            sum.lines.add(summary.lines);
        }
        sum
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Ratio {
    covered: u32,
    total: u32,
}

impl Ratio {
    fn of(counts: impl Iterator<Item = u64>) -> Self {
        let mut ratio = Self::default();
        for count in counts {
            ratio.add(Self { covered: (count > 0).into(), total: 1 });
        }
        ratio
    }

    fn add(&mut self, other: Self) {
        self.covered += other.covered;
        self.total += other.total;
    }

    fn is_complete(self) -> bool {
        self.covered == self.total
    }

    /// Rounded down to two places, so that 100 means everything.
    fn percent(self) -> f64 {
        if self.is_complete() {
            return 100.0;
        }
        (f64::from(self.covered) * 10_000.0 / f64::from(self.total)).floor() / 100.0
    }

    /// Istanbul's watermarks.
    fn tone(self) -> Tone {
        match self.percent() {
            80.0.. => Tone::Good,
            50.0.. => Tone::Caution,
            _ => Tone::Bad,
        }
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.covered, self.total)
    }
}
