//! The LCOV merger that Bazel runs after each test, and once more for the combined report.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use argus_files::{FileError, read_text, write_atomic};

use crate::coverage::Measures;

/// The name under which `argus-aggregate` is this program. Bazel fixes its flags.
pub const PROGRAM_NAME: &str = "argus-lcov-merger";

/// Merges LCOV files for `bazel coverage`.
#[derive(Debug, clap::Parser)]
#[command(name = PROGRAM_NAME, rename_all = "snake_case")]
pub struct MergerArgs {
    /// Merge the .dat files in this folder
    #[arg(long, value_name = "DIR", required_unless_present = "reports_file")]
    coverage_dir: Option<PathBuf>,
    /// Merge the files that this one lists
    #[arg(long, value_name = "FILE")]
    reports_file: Option<PathBuf>,
    /// Keep only the sources that this file lists
    #[arg(long, value_name = "FILE")]
    source_file_manifest: Option<PathBuf>,
    /// Where to write the result
    #[arg(long, value_name = "FILE")]
    output_file: PathBuf,
    /// Bazel names system headers with it, and Argus reports none
    #[arg(long = "filter_sources", hide = true)]
    _filter_sources: Vec<String>,
    /// Only C++ rules give it content
    #[arg(long = "sources_to_replace_file", hide = true)]
    _sources_to_replace_file: Option<PathBuf>,
}

impl MergerArgs {
    pub fn run(&self) -> Result<(), FileError> {
        let mut files =
            self.coverage_dir.as_deref().map(data_files).transpose()?.unwrap_or_default();
        if let Some(list) = &self.reports_file {
            files.extend(read_text(list)?.lines().map(PathBuf::from));
        }
        let manifest = self.source_file_manifest.as_deref().map(read_text).transpose()?;
        let wanted: Option<HashSet<_>> =
            manifest.as_ref().map(|it| it.lines().map(in_tree).collect());
        let is_wanted = |record: &&str| {
            let source = record.lines().find_map(|line| line.strip_prefix("SF:"));
            source.is_some_and(|name| wanted.as_ref().is_none_or(|it| it.contains(in_tree(name))))
        };
        let (mut measures, mut records) = (Measures::default(), BTreeMap::new());
        for file in files {
            for record in read_text(&file)?.split("\nend_of_record").filter(is_wanted) {
                if !measures.add(record) {
                    add_records(&mut records, record);
                }
            }
        }
        let coverage = measures.into_coverage();
        // One test's output is merged again.
        let text = if self.reports_file.is_none() {
            coverage.lcov_to_merge() + &print(&records)
        } else {
            add_records(&mut records, &coverage.lcov());
            print(&records)
        };
        write_atomic(&self.output_file, text)
    }
}

/// Where imports see a file. Bazel names a generated one from `bazel-out/<configuration>/bin`.
fn in_tree(path: &str) -> &str {
    path.strip_prefix("bazel-out/").and_then(|rest| rest.splitn(3, '/').nth(2)).unwrap_or(path)
}

fn data_files(folder: &Path) -> Result<Vec<PathBuf>, FileError> {
    let entries =
        fs::read_dir(folder).map_err(|source| FileError::Read { path: folder.into(), source })?;
    let mut files: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "dat"));
    files.sort();
    Ok(files)
}

/// The lines of one kind in one source's record, in the order first seen.
#[derive(Default)]
struct Sites {
    /// `None` is LCOV's `-`: a branch that was never reached.
    hits: Vec<(String, Option<u64>)>,
    /// Two functions may have one name, so a site goes by its text and its turn.
    positions: HashMap<(String, usize), usize>,
}

impl Sites {
    fn add(&mut self, site: &str, turn: usize, hits: Option<u64>) {
        let position = *self.positions.entry((site.to_owned(), turn)).or_insert(self.hits.len());
        match self.hits.get_mut(position) {
            None => self.hits.push((site.to_owned(), hits)),
            Some((_, sum)) => *sum = [*sum, hits].into_iter().flatten().reduce(u64::saturating_add),
        }
    }

    fn totals(&self, kind: &str) -> String {
        let hit = self.hits.iter().filter(|(_, hits)| hits.is_some_and(|hits| hits > 0)).count();
        format!("{kind}F:{}\n{kind}H:{hit}\n", self.hits.len())
    }
}

#[derive(Default)]
struct Record {
    declarations: Sites,
    functions: Sites,
    lines: Sites,
    branches: Sites,
}

fn add_records(records: &mut BTreeMap<String, Record>, text: &str) {
    let (mut source, mut turns) = ("", HashMap::new());
    for (tag, value) in text.lines().filter_map(|line| line.split_once(':')) {
        if tag == "SF" {
            source = value;
            turns.clear();
        }
        let (first, rest) = value.split_once(',').unwrap_or_default();
        let (site, hits) = match tag {
            "FN" => (value, ""),
            "FNDA" => (rest, first),
            "DA" => (first, rest.split(',').next().unwrap_or_default()),
            "BRDA" => value.rsplit_once(',').unwrap_or_default(),
            // This keeps a file with nothing to count. Bazel's empty baselines have no such total.
            "BRF" => {
                records.entry(source.to_owned()).or_default();
                continue;
            }
            _ => continue,
        };
        let record = records.entry(source.to_owned()).or_default();
        let sites = match tag {
            "FN" => &mut record.declarations,
            "FNDA" => &mut record.functions,
            "DA" => &mut record.lines,
            _ => &mut record.branches,
        };
        let turn = turns.entry((tag, site)).and_modify(|turn| *turn += 1).or_insert(0);
        sites.add(site, *turn, hits.parse().ok());
    }
}

fn print(records: &BTreeMap<String, Record>) -> String {
    let lines = |sites: &Sites, line: fn(&str, &str) -> String| {
        let count = |hits: &Option<u64>| hits.map_or("-".to_owned(), |hits| hits.to_string());
        sites.hits.iter().map(|(site, hits)| line(site, &count(hits))).collect::<String>()
    };
    let mut text = String::new();
    for (source, record) in records {
        let parts = [
            lines(&record.declarations, |site, _| format!("FN:{site}\n")),
            record.functions.totals("FN"),
            lines(&record.functions, |site, hits| format!("FNDA:{hits},{site}\n")),
            lines(&record.lines, |site, hits| format!("DA:{site},{hits}\n")),
            record.lines.totals("L"),
            lines(&record.branches, |site, hits| format!("BRDA:{site},{hits}\n")),
            record.branches.totals("BR"),
        ];
        writeln!(text, "TN:\nSF:{source}\n{}end_of_record", parts.concat()).ok();
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(texts: &[&str]) -> String {
        let mut records = BTreeMap::new();
        for text in texts {
            add_records(&mut records, &text.replace(' ', "\n"));
        }
        print(&records).replace('\n', " ")
    }

    #[test]
    fn counts_add_up_and_functions_of_one_name_stay_apart() {
        let first =
            "SF:a.ts FN:1,f FN:5,f FNDA:1,f FNDA:0,f DA:1,1 DA:5,0 BRDA:1,0,0,- BRDA:1,0,1,-";
        let second =
            "SF:a.ts FN:1,f FN:5,f FNDA:2,f FNDA:0,f DA:1,2 DA:5,0 BRDA:1,0,0,4 BRDA:1,0,1,-";
        assert_eq!(
            merged(&[first, second]),
            "TN: SF:a.ts FN:1,f FN:5,f FNF:2 FNH:1 FNDA:3,f FNDA:0,f DA:1,3 DA:5,0 LF:2 LH:1 \
             BRDA:1,0,0,4 BRDA:1,0,1,- BRF:2 BRH:1 end_of_record "
        );
    }

    #[test]
    fn an_empty_baseline_is_dropped_and_a_file_of_types_is_kept() {
        assert_eq!(merged(&["SF:untested.ts LF:0 LH:0 end_of_record"]), "");
        let types_only = "TN: SF:types.ts FNF:0 FNH:0 LF:0 LH:0 BRF:0 BRH:0 end_of_record ";
        assert_eq!(merged(&[types_only]), types_only);
    }
}
