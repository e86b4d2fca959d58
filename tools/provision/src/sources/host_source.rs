//! The source of Argus's host, which a source build compiles into the `hermes` program.

use std::{
    fs,
    path::{Path, PathBuf},
};

use argus_core::digest::Digest;

use crate::error::{Result, cannot_write};

const CMAKE_FILE: &str = "host.cmake";
const FILES: [(&str, &str); 8] = [
    ("debugger.cpp", include_str!("../../../../host/debugger.cpp")),
    ("debugger.h", include_str!("../../../../host/debugger.h")),
    (CMAKE_FILE, include_str!("../../../../host/host.cmake")),
    ("main.cpp", include_str!("../../../../host/main.cpp")),
    ("messages.cpp", include_str!("../../../../host/messages.cpp")),
    ("messages.h", include_str!("../../../../host/messages.h")),
    ("profiler.cpp", include_str!("../../../../host/profiler.cpp")),
    ("profiler.h", include_str!("../../../../host/profiler.h")),
];

pub(super) fn digest() -> Digest {
    Digest::of_json(&FILES)
}

/// Gives the file for CMake to include.
pub(super) fn write_into(folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder).map_err(cannot_write(folder))?;
    for (name, text) in FILES {
        fs::write(folder.join(name), text).map_err(cannot_write(folder))?;
    }
    Ok(folder.join(CMAKE_FILE))
}
