//! Hands the user what `--cpu-prof` and `--import-times` have measured.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use argus_core::{names, ports::Reporter, transcript::ImportTime};
use argus_files::write_atomic;
use argus_run_one::Measurements;

use crate::{choices::Choices, error::Error};

const ROWS: usize = 15;

/// `project` is the display name of the project whose files were measured.
pub(crate) fn deliver(
    measured: &Measurements,
    project: Option<&str>,
    choices: &Choices,
    reporter: &mut dyn Reporter,
) -> Result<(), Error> {
    if let Some(folder) = &choices.profile_folder {
        fs::create_dir_all(folder).map_err(Error::system("make the folder for profiles"))?;
        for (test, profile) in &measured.profiles {
            let name = project.into_iter().chain([test.as_str()]).collect::<Vec<_>>().join("/");
            let path = folder.join(name.replace('/', "_") + ".cpuprofile");
            match profile {
                Ok(text) => {
                    write_atomic(&path, text)?;
                    reporter.printed(&format!(
                        "Wrote {}",
                        path.components().collect::<PathBuf>().display()
                    ));
                }
                Err(why) => reporter.printed(&format!("{test} has no profile: {why}")),
            }
        }
    }
    if choices.options.time_imports {
        for line in import_tables(&measured.import_times) {
            reporter.printed(&line);
        }
    }
    Ok(())
}

/// The time of one row, and the test files that paid it.
#[derive(Default)]
struct Cost<'a> {
    milliseconds: u64,
    tests: BTreeSet<&'a str>,
}

type Costs<'a> = BTreeMap<String, Cost<'a>>;

fn import_tables(by_test: &BTreeMap<String, Vec<ImportTime>>) -> Vec<String> {
    let (mut setup_files, mut imports, mut own) = (Costs::new(), Costs::new(), Costs::new());
    for (test, times) in by_test {
        for ImportTime { name, importer, own_ms, total_ms } in times {
            let package = names::package_of(name);
            add(&mut own, package.unwrap_or(name), test, *own_ms);
            if importer.is_empty() && name != test {
                add(&mut setup_files, name, test, *total_ms);
            } else if let Some(package) = package
                && names::package_of(importer).is_none()
            {
                add(&mut imports, &format!("{package}, from {importer}"), test, *total_ms);
            }
        }
    }
    [
        table("Setup files, with all that they load", setup_files),
        table("The project's imports of packages, with all that they load", imports),
        table("Packages and modules, without what they load", own),
    ]
    .concat()
}

fn add<'a>(costs: &mut Costs<'a>, row: &str, test: &'a str, milliseconds: u64) {
    let cost = costs.entry(row.to_owned()).or_default();
    cost.milliseconds = cost.milliseconds.saturating_add(milliseconds);
    cost.tests.insert(test);
}

fn table(title: &str, costs: Costs<'_>) -> Vec<String> {
    let mut rows: Vec<_> = costs.into_iter().filter(|(_, cost)| cost.milliseconds > 0).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    rows.sort_by_key(|(_, cost)| Reverse(cost.milliseconds));
    let mut lines = vec![String::new(), format!("{:>11}{:>7}  {title}", "Time", "Files")];
    for (name, Cost { milliseconds, tests }) in rows.iter().take(ROWS) {
        lines.push(format!("{milliseconds:>8} ms{:>7}  {name}", tests.len()));
    }
    lines
}
