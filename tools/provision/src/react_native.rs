//! The project's installed `react-native`.

use std::path::{self, Path, PathBuf};

use argus_core::{
    pins::{PIN_FILES, Pin, Pins},
    release::Release,
};
use argus_files::{FileError, read_text};
use serde::Deserialize;

use crate::error::{Result, cannot_read};

const PACKAGE: &str = "node_modules/react-native";

pub(crate) struct ReactNative {
    pub(crate) folder: PathBuf,
    pub(crate) pins: Pins,
    /// Other installs in the same run that ship another Hermes, in words.
    pub(crate) rivals: Vec<String>,
}

#[derive(Deserialize)]
struct Package {
    version: String,
}

/// Looks where Node would, so a hoisted install is found.
fn installed_for(folder: &Path) -> Option<PathBuf> {
    let mut candidates = folder.ancestors().map(|ancestor| ancestor.join(PACKAGE));
    candidates.find(|candidate| candidate.join("package.json").exists())
}

impl ReactNative {
    /// The install that the config's projects use, which are in `project_folders`, or else one in
    /// a package of the workspace. Of several, it is the newest.
    pub(crate) fn find(root: &Path, project_folders: &[PathBuf]) -> Result<Option<Self>> {
        let root =
            root.canonicalize().or_else(|_| path::absolute(root)).map_err(cannot_read(root))?;
        let mut folders: Vec<_> =
            project_folders.iter().filter_map(|folder| installed_for(&root.join(folder))).collect();
        if folders.is_empty() {
            folders.extend(installed_for(&root));
        }
        if folders.is_empty() {
            let packages = argus_files::package_folders(&root);
            folders.extend(packages.iter().filter_map(|package| installed_for(package)));
        }
        folders.sort();
        folders.dedup();
        let mut installs = folders.into_iter().map(Self::read).collect::<Result<Vec<_>>>()?;
        installs.sort_by_key(|install| Release::new(&install.pins.react_native).rank());
        let Some(mut newest) = installs.pop() else { return Ok(None) };
        for Self { folder, pins, .. } in installs {
            if let Some(pin) = pins.shipped().filter(|pin| Some(*pin) != newest.pins.shipped()) {
                let place = folder.strip_prefix(&root).unwrap_or(&folder).display();
                newest.rivals.push(format!("{place} ships Hermes {}", pin.release));
            }
        }
        Ok(Some(newest))
    }

    fn read(folder: PathBuf) -> Result<Self> {
        let manifest = folder.join("package.json");
        let package: Package = serde_json::from_str(&read_text(&manifest)?)
            .map_err(|error| cannot_read(&manifest)(error.into()))?;
        let files = PIN_FILES.iter().map(|name| read_text(&folder.join(name)));
        let files = files.filter(|text| !text.as_ref().is_err_and(FileError::is_not_found));
        let files: Vec<String> = files.collect::<std::result::Result<_, _>>()?;
        Ok(Self { pins: Pins::parse(&package.version, &files), folder, rivals: Vec::new() })
    }
}

/// The Hermes that the React Native of these projects ships.
pub fn shipped_pin(root: &Path, project_folders: &[PathBuf]) -> Result<Option<Pin>> {
    let installed = ReactNative::find(root, project_folders)?;
    Ok(installed.and_then(|installed| installed.pins.shipped().cloned()))
}
