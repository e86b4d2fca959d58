//! The setup file of `jest-expo` searches the disk for the mocks of native modules, which a sealed
//! program cannot do. The search is made here, and a framework file serves what it found.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use argus_core::{
    config::{NameMapping, ProjectConfig},
    pattern,
};

use crate::{
    ConfigError,
    paths::{self, Portable},
    reader::Reader,
};

const SETUP: &str = "/jest-expo/src/preset/setup.js";
const ADAPTER: &str = "argus:src/in-project/expo-preset.ts";

pub(super) fn adapt(
    reader: &mut Reader,
    folder: &Path,
    config: &mut ProjectConfig,
) -> Result<(), ConfigError> {
    let Some(entry) = config.setup_files.iter_mut().find(|file| file.ends_with(SETUP)) else {
        return Ok(());
    };
    let setup = paths::absolute(folder, &std::mem::replace(entry, ADAPTER.into()));
    let mut files = native_mocks(reader, folder)?;
    // The packages that it searches with, which the project itself may be unable to import.
    for name in ["stacktrace-js", "find-up"] {
        files.extend(Reader::package(&setup, name).map(|package| (name.into(), package)));
    }
    files.insert("setup".into(), setup);
    let mappings = files.into_iter().map(|(name, file)| NameMapping {
        pattern: format!("^argus-expo/{}$", pattern::escape(&name)),
        targets: vec![Portable(folder).path(&file.to_string_lossy())],
    });
    config.resolve.module_name_mapper.splice(..0, mappings);
    Ok(())
}

/// The `mocks` folders of the project, of its own Expo modules and of those that it depends on.
fn native_mocks(
    reader: &mut Reader,
    folder: &Path,
) -> Result<BTreeMap<String, PathBuf>, ConfigError> {
    let own_modules = entries(&folder.join("modules"));
    let mut pending: Vec<PathBuf> = own_modules.chain([folder.into()]).collect();
    let (mut seen, mut mocks) = (BTreeSet::new(), BTreeMap::new());
    while let Some(package) = pending.pop() {
        for file in entries(&package.join("mocks")) {
            // Native modules are named in upper camel case, which tells them from other mocks.
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            if name.starts_with(char::is_uppercase) && !name.contains('.') && file.is_file() {
                mocks.entry(format!("mocks/{name}")).or_insert(file.clone());
            }
        }
        let manifest = reader.manifest(&package)?;
        for name in manifest["dependencies"].as_object().into_iter().flat_map(|all| all.keys()) {
            let found = Reader::package(&package, name).filter(|found| is_expo_module(found));
            let found = found.and_then(|found| fs::canonicalize(found).ok());
            pending.extend(found.filter(|found| seen.insert(found.clone())));
        }
    }
    Ok(mocks)
}

fn is_expo_module(folder: &Path) -> bool {
    folder.join("expo-module.config.json").is_file()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten();
    found.map(|entry| entry.path()).collect::<BTreeSet<_>>().into_iter()
}
