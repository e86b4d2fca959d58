//! A prelude's map on disk.

use std::{path::PathBuf, sync::OnceLock};

use argus_core::{
    ports::SourceMaps,
    program::{MappedModule, ProgramMap},
};

/// Read at the first failure. An unreadable map costs source positions, never a verdict.
pub struct MapFile {
    path: PathBuf,
    map: OnceLock<ProgramMap>,
}

impl MapFile {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), map: OnceLock::new() }
    }
}

impl SourceMaps for MapFile {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule> {
        let map = self.map.get_or_init(|| argus_files::read_format(&self.path).unwrap_or_default());
        map.module_at(piece, line).cloned()
    }
}
