//! Runtime packages whose data stays in their tarball.
//!
//! Locale and Unicode data are some 1,800 files and 240 MB, of which a project uses a few. Unpacked,
//! they would fill the disk, and each would cost a `stat` in every run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{digest::Digest, format::Format};

/// The scripts in the subfolders of these packages stay packed.
pub const PACKED_PACKAGES: [&str; 3] = [
    "@formatjs/intl-datetimeformat",
    "@formatjs/intl-numberformat",
    "regenerate-unicode-properties",
];

/// These two files are in the folder of each such package.
pub const TARBALL_FILE: &str = "packed.tgz";
pub const INDEX_FILE: &str = "packed.json";

#[derive(Serialize, Deserialize)]
pub struct PackedIndex {
    /// The digest of each packed file, by its path inside the package.
    pub files: BTreeMap<String, Digest>,
}

impl Format for PackedIndex {
    const NAME: &'static str = "argus-packed";
    const VERSION: u32 = 1;
}
