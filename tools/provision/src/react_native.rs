//! The project's installed `react-native`.

use std::path::{self, Path, PathBuf};

use argus_core::pins::{PIN_FILES, Pins};
use argus_files::{FileError, read_text};
use serde::Deserialize;

use crate::error::{Result, cannot_read};

pub(crate) struct ReactNative {
    pub(crate) folder: PathBuf,
    pub(crate) pins: Pins,
}

#[derive(Deserialize)]
struct Package {
    version: String,
}

/// The Hermes release that the project's React Native ships by default.
pub fn pinned_release(project: &Path) -> Result<Option<String>> {
    Ok(ReactNative::find(project)?.and_then(|it| Some(it.pins.shipped()?.release.to_string())))
}

impl ReactNative {
    /// Looks where Node would, so a hoisted install is found.
    pub(crate) fn find(project: &Path) -> Result<Option<Self>> {
        let project = project
            .canonicalize()
            .or_else(|_| path::absolute(project))
            .map_err(cannot_read(project))?;
        let mut folders =
            project.ancestors().map(|folder| folder.join("node_modules/react-native"));
        let Some(folder) = folders.find(|folder| folder.join("package.json").exists()) else {
            return Ok(None);
        };
        let manifest = folder.join("package.json");
        let package: Package = serde_json::from_str(&read_text(&manifest)?)
            .map_err(|error| cannot_read(&manifest)(error.into()))?;
        let files = PIN_FILES.iter().map(|name| read_text(&folder.join(name)));
        let files = files.filter(|text| !text.as_ref().is_err_and(FileError::is_not_found));
        let files: Vec<String> = files.collect::<std::result::Result<_, _>>()?;
        Ok(Some(Self { pins: Pins::parse(&package.version, &files), folder }))
    }
}
