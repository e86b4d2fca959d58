//! Rules that rewrite a specifier.

use serde::{Deserialize, Serialize};

/// What Babel's `module-resolver` makes of a specifier, before anything resolves it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BabelAliases {
    pub mappings: Vec<NameMapping>,
    /// The folders in which a specifier that no mapping takes may name a file.
    pub roots: Vec<String>,
    /// With dots. The plugin sees only the files that have one of these.
    pub extensions: Vec<String>,
}

/// A specifier that matches `pattern` becomes the first of `targets` that resolves.
/// A target may use `$0` to `$9`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct NameMapping {
    pub pattern: String,
    pub targets: Vec<String>,
    /// It does not hold in installed packages.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_own_only: bool,
}
