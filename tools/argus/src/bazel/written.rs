//! What an earlier `sync` wrote.

use std::collections::BTreeSet;

use argus_config::Extras;
use argus_core::names;
use argus_files::read_text;

use super::{
    build_file::calls,
    layout::Layout,
    targets::{LIBRARY, PREFIX},
};
use crate::error::Error;

#[derive(Default)]
pub(super) struct Written {
    /// The Bazel packages with a target of `sync`.
    pub(super) packages: BTreeSet<String>,
    /// Those of them that have a library.
    pub(super) libraries: BTreeSet<String>,
    /// The packages whose projects have a suite.
    pub(super) tested: BTreeSet<String>,
    /// The saved config of each project.
    pub(super) configs: BTreeSet<String>,
}

impl Written {
    pub(super) fn read(layout: &Layout) -> Result<Self, Error> {
        let mut written = Self::default();
        for package in layout.packages() {
            let (file, source) = layout.build_source(package)?;
            // Another team's file is none of our business, even when it does not parse.
            if !source.contains(PREFIX) {
                continue;
            }
            for call in calls(&file, &source)? {
                let name = call.string("name").unwrap_or_default();
                if !name.starts_with(PREFIX) || !call.kind.starts_with("argus_") {
                    continue;
                }
                written.packages.insert(package.into());
                written.libraries.extend((name == LIBRARY).then(|| package.into()));
                let project = call.string("project").filter(|_| call.argument("srcs").is_some());
                written.tested.extend(project.map(|label| {
                    let home = label.strip_prefix("//").and_then(|it| it.split(':').next());
                    home.unwrap_or(package).into()
                }));
                let config = call.string("config").map(|file| names::join(package, &file));
                written.configs.extend(config.filter(|name| name.ends_with(".bazel.json")));
            }
        }
        Ok(written)
    }

    /// The folder and the value of the `--config` that a config was saved with. A file with a merge
    /// conflict has none, and is written again.
    pub(super) fn config_flag(layout: &Layout, config: &str) -> Option<(String, String)> {
        let extras: Extras =
            serde_json::from_str(&read_text(&layout.path_of(config)).ok()?).ok()?;
        let (folder, value) = extras.config_flag?;
        Some((names::join(names::parent(config), &folder), value))
    }
}
