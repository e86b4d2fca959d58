//! Which file Metro gives to an import: by its own rules, those that Expo's command adds, and the
//! `resolveRequest` of the project's config.

mod entries;
mod exports;
mod files;
mod search;

use std::sync::Arc;

use argus_core::{
    metro::AppConfig,
    names,
    ports::resolver::{Call, Options, Reply},
};
use oxc_resolver::{ResolveOptions, TsConfig};

use self::{
    files::Files,
    search::{Rules, Search},
};
use crate::{
    ResolveError,
    custom::{Custom, Verdict},
    file_system::{Oxc, TreeFileSystem},
    sources::Sources,
    tree::path_of,
};

pub(crate) struct Metro<'a> {
    pub(crate) app: AppConfig,
    by_default: Arc<DefaultRules>,
    /// For `require`, and for `import`.
    custom: Option<[Custom<'a>; 2]>,
}

struct DefaultRules {
    files: Files,
    rules: Rules,
    is_expo: bool,
    /// The app's. Expo applies its `paths` and its `baseUrl` to every file outside `node_modules`.
    tsconfig: Option<Arc<TsConfig>>,
}

impl<'a> Metro<'a> {
    pub(crate) fn new(sources: &Sources<'a>, app: AppConfig) -> Result<Self, ResolveError> {
        let tree = &sources.tree;
        let platform = sources.config.platform();
        let rules = Rules::of(&app.metro, platform, &path_of(&**tree, &app.folder));
        let tsconfig = app.metro.shipped.is_expo.then(|| {
            let reader = Oxc::new_with_file_system(
                TreeFileSystem::of(tree.clone()),
                ResolveOptions::default(),
            );
            let read = |name| reader.resolve_tsconfig(format!("{}/{name}", rules.folder)).ok();
            ["tsconfig.json", "jsconfig.json"].into_iter().find_map(read)
        });
        let files = Files::new(tree.clone(), &app.metro)?;
        let by_default = Arc::new(DefaultRules {
            files,
            rules,
            is_expo: tsconfig.is_some(),
            tsconfig: tsconfig.flatten(),
        });
        let custom = sources.metro_resolver.filter(|_| app.metro.has_resolver).map(|resolver| {
            [false, true].map(|is_import| {
                let (platform, by_default) = (Some(platform.into()), by_default.clone());
                let given = Options { platform, is_import: Some(is_import), ..Options::default() };
                let reply = move |call: &Call| by_default.reply(call, is_import);
                Custom::new("Metro's `resolveRequest`", resolver, sources, given, Box::new(reply))
            })
        });
        Ok(Self { app, by_default, custom })
    }

    /// Gives the config's function all of a module's imports at once, which saves time.
    pub(crate) fn prepare(&self, importer: &str, requests: &[(String, bool)]) {
        for (custom, is_import) in self.custom.iter().flatten().zip([false, true]) {
            let of_kind = requests.iter().filter(|it| it.1 == is_import);
            custom.prepare(importer, &of_kind.map(|it| it.0.clone()).collect::<Vec<_>>());
        }
    }

    pub(crate) fn save(&self) {
        self.custom.iter().flatten().for_each(Custom::save);
    }

    /// What the config's function makes of the import. Both paths are absolute.
    pub(crate) fn verdict(&self, importer: &str, specifier: &str, is_import: bool) -> Verdict {
        let custom = self.custom.as_ref().map(|both| &both[usize::from(is_import)]);
        custom.map_or(Verdict::AsDefault, |custom| custom.verdict(importer, specifier))
    }

    /// The file that goes into the bundle, unless the config's function says otherwise.
    pub(crate) fn file(&self, importer: &str, specifier: &str, is_import: bool) -> Option<String> {
        let rules = &self.by_default.rules;
        self.by_default.find(importer, specifier, rules, is_import, false)
    }

    /// The same, but of several builds that a package makes of one source, the one for `require`.
    /// Tests and packages' own mocks name that build's files.
    pub(crate) fn plain_build(&self, importer: &str, specifier: &str) -> Option<String> {
        self.by_default.find(importer, specifier, &self.by_default.rules, false, true)
    }

    /// Whether the package that holds this file has code for iOS or Android.
    pub(crate) fn has_native_code(&self, path: &str) -> bool {
        let files = &self.by_default.files;
        let Some((above, inside)) = path.rsplit_once("/node_modules/") else { return false };
        let root = format!("{above}/node_modules/{}", names::leading_package(inside));
        ["ios", "android"].iter().any(|name| files.folder(&format!("{root}/{name}")).is_some())
    }
}

impl DefaultRules {
    /// Answers a call of `context.resolveRequest`.
    fn reply(&self, call: &Call, is_import: bool) -> Reply {
        let changed = (call.options != Options::default()).then(|| self.rules.with(&call.options));
        let (rules, is_import) =
            (changed.as_ref().unwrap_or(&self.rules), call.options.is_import.unwrap_or(is_import));
        let file = self.find(&call.basedir, &call.request, rules, is_import, false);
        Reply { file, manifests: Vec::new() }
    }

    fn find(
        &self,
        importer: &str,
        specifier: &str,
        rules: &Rules,
        is_import: bool,
        skips_sources: bool,
    ) -> Option<String> {
        let search = Search { files: &self.files, rules, importer, is_import, skips_sources };
        if !self.is_expo {
            return search.find(specifier);
        }
        let by_tsconfig = || {
            let is_own = names::is_first_party(importer) && !specifier.starts_with(['.', '/']);
            let paths = self
                .tsconfig
                .as_ref()
                .filter(|_| is_own)?
                .resolve_path_alias_or_base_url(specifier);
            let mut paths =
                paths.iter().filter_map(|path| path.to_str()).filter(|it| !it.ends_with(".d.ts"));
            paths.find_map(|path| search.find(path))
        };
        let expo_icons = || {
            let rest = specifier.strip_prefix("react-native-vector-icons")?;
            search.find(&format!("@expo/vector-icons{rest}"))
        };
        // Expo's Babel preset adds imports of packages that only Expo itself depends on.
        let beside_expo = || {
            let expo = self.files.folder(&format!("{}/node_modules/expo", rules.folder))?;
            let importer = &format!("{expo}/package.json");
            let is_bare = !specifier.starts_with('.');
            is_bare.then(|| Search { importer, ..search }.find(specifier))?
        };
        by_tsconfig().or_else(expo_icons).or_else(|| search.find(specifier)).or_else(beside_expo)
    }
}
