//! How an app is bundled: where it starts, and what its Metro config says.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{mapping::BabelAliases, syntax::Shipped};

/// An app that holds the project's code. In its paths, `<rootDir>` is its own folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AppConfig {
    /// As a name.
    pub folder: String,
    /// Whether it is another package of the workspace, which uses the project.
    pub is_user: bool,
    /// The `entry` setting. Without it, the entry is found from the folder's `package.json`.
    pub entries: Option<Vec<String>>,
    pub metro: MetroConfig,
}

/// The default is that of React Native's own config.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct MetroConfig {
    /// Without a config, the code is a library's. It is built before Metro sees it.
    pub is_found: bool,
    /// Whether a function of the config has a say in resolution.
    pub has_resolver: bool,
    pub source_exts: Vec<String>,
    pub asset_exts: Vec<String>,
    pub main_fields: Vec<String>,
    pub reads_exports: bool,
    pub conditions: Vec<String>,
    pub conditions_by_platform: BTreeMap<String, Vec<String>>,
    /// Whether the `node_modules` above an importer are searched.
    pub is_hierarchical: bool,
    pub node_modules_paths: Vec<String>,
    pub extra_node_modules: BTreeMap<String, String>,
    /// Regular expressions with their flags. They spell out paths of this machine.
    #[serde(skip_serializing)]
    pub block_list: Vec<(String, String)>,
    /// Those of a release build, which need not be the tests'.
    #[serde(skip)]
    pub babel_aliases: BabelAliases,
    /// Scripts that run first, apart from React Native's own.
    pub polyfills: Vec<String>,
    /// Modules that run before the entry, if the bundle holds them.
    pub run_before: Vec<String>,
    /// Its platform is set for each bundle.
    pub shipped: Shipped,
}

const ASSET_EXTS: &str = "bmp gif jpg jpeg png psd svg webp xml m4v mov mp4 mpeg mpg webm aac aiff \
                          caf m4a mp3 wav html pdf yaml yml otf ttf zip";

impl Default for MetroConfig {
    fn default() -> Self {
        let words = |text: &str| text.split(' ').map(String::from).collect();
        Self {
            is_found: false,
            has_resolver: false,
            source_exts: words("js jsx json ts tsx"),
            asset_exts: words(ASSET_EXTS),
            main_fields: words("react-native browser main"),
            reads_exports: true,
            conditions: words("react-native"),
            conditions_by_platform: BTreeMap::new(),
            is_hierarchical: true,
            node_modules_paths: Vec::new(),
            extra_node_modules: BTreeMap::new(),
            block_list: Vec::new(),
            babel_aliases: BabelAliases::default(),
            polyfills: Vec::new(),
            run_before: Vec::new(),
            shipped: Shipped {
                inline_requires: true,
                non_inlined_requires: Shipped::never_inlined(),
                sees_rejection_handlers: true,
                allows_optional_dependencies: true,
                allows_require_context: true,
                throws_for_dynamic_requires_in_packages: true,
                ..Shipped::default()
            },
        }
    }
}
