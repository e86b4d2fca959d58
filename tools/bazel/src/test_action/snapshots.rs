//! Writes a run's snapshots to the source tree.

use std::{error::Error, fs, path::Path, process::Command, slice};

use argus_config::discover;
use argus_core::{
    config::{Dialect, ProjectConfig},
    names,
    pattern::PathPatterns,
    result::FileResult,
    selection::name_of,
    snapshot::{InlineWrite, UpdateMode},
};
use argus_snapshot::{Updater, is_obsolete_file, remove_file, snapshot_name, test_name};

pub(crate) fn update(root: &Path, bundler: &Path, dialect: Dialect, result: &mut FileResult) {
    let bundler = bundler.to_owned();
    let write_inline = move |name: &str, source: &str, writes: &[InlineWrite]| {
        edit_source(&bundler, name, source, writes).map_err(|error| error.to_string())
    };
    let mut updater = Updater::new(root, UpdateMode::All, &write_inline);
    updater.apply(&snapshot_name(&result.path), dialect, slice::from_mut(result));
}

/// Removes the project's snapshot files whose test is gone, as `argus -u` does, and lists them.
pub(crate) fn remove_obsolete(
    root: &Path,
    mut config: ProjectConfig,
    generated_tests: &[String],
) -> Result<Vec<String>, Box<dyn Error>> {
    let root = &root.canonicalize()?;
    // A folder of generated files, or of another repository, is not in the workspace.
    let roots = config.discovery.roots.iter().filter(|it| root.join(name_of(&config, it)).is_dir());
    config.discovery.roots = roots.cloned().collect();
    let ignored = PathPatterns::in_project(&config.discovery.test_path_ignore_patterns, &config)?;
    let mut names = discover(root, &config)?.snapshots;
    names.retain(|name| {
        test_name(name).is_some_and(|test| {
            is_obsolete_file(root, name, &test)
                && !ignored.is_match(&test)
                && !generated_tests.contains(&test)
                && !is_named_by_its_package(root, &test)
        })
    });
    names.iter().try_for_each(|name| remove_file(root, name))?;
    Ok(names)
}

/// Another suite's test may be generated, and then only a `BUILD` file tells of it.
fn is_named_by_its_package(root: &Path, test: &str) -> bool {
    let build_file = |folder: &str| {
        let read = |file| fs::read_to_string(root.join(folder).join(file)).ok();
        Some((names::relative(folder, test), read("BUILD.bazel").or_else(|| read("BUILD"))?))
    };
    let folders = Path::new(test).ancestors().skip(1);
    folders
        .filter_map(Path::to_str)
        .find_map(build_file)
        .is_some_and(|(name, text)| text.split(['"', '\'', ':']).any(|part| part == name))
}

/// The bundler has the parser. Linking it here would add it to the inputs of every test.
fn edit_source(
    bundler: &Path,
    name: &str,
    source: &str,
    writes: &[InlineWrite],
) -> Result<String, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (source_file, writes_file) = (folder.path().join("source"), folder.path().join("writes"));
    fs::write(&source_file, source)?;
    fs::write(&writes_file, serde_json::to_vec(writes)?)?;
    let mut command = Command::new(bundler);
    command.args(["inline-snapshots", &format!("--name={name}"), "--writes"]).arg(writes_file);
    let output =
        command.arg("--source").arg(&source_file).arg("--output").arg(&source_file).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().into());
    }
    Ok(fs::read_to_string(source_file)?)
}
