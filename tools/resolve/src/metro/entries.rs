//! Where an app or a library starts, by the customs of React Native, Expo and their build tools.

use argus_core::{names, pattern::ROOT_DIR};

use super::Metro;

/// A library's `main` is mostly in one of these, and then it is not what the tests load.
const BUILD_FOLDERS: [&str; 4] = ["build", "dist", "lib", "out"];

impl Metro<'_> {
    /// The absolute path of a specifier in the app's config.
    pub(crate) fn configured(&self, specifier: &str) -> Option<String> {
        let folder = &self.by_default.rules.folder;
        let path = specifier.strip_prefix(ROOT_DIR).map(|rest| names::absolute(folder, rest));
        self.file(&format!("{folder}/package.json"), path.as_deref().unwrap_or(specifier), false)
    }

    pub(crate) fn customary_entry(&self) -> Option<String> {
        let package = self.by_default.files.package_in(&self.by_default.rules.folder);
        let field = |name: &str| package.as_ref()?.manifest.get(name)?.as_str();
        let is_built = |path: &&str| {
            let top = path.trim_start_matches("./").split('/').next();
            top.is_some_and(|top| BUILD_FOLDERS.contains(&top))
        };
        let candidates = [
            field("source"),
            field("main").filter(|main| !is_built(main)),
            Some("index"),
            self.app.metro.shipped.is_expo.then_some("expo/AppEntry"),
            Some("src/index"),
            field("react-native"),
            field("main"),
        ];
        candidates.into_iter().flatten().find_map(|candidate| {
            // Expo's `main` may name a package's file.
            let in_package =
                || self.app.metro.shipped.is_expo.then(|| self.configured(candidate))?;
            let found = self.configured(&format!("./{candidate}")).or_else(in_package);
            found.filter(|path| names::is_code(path))
        })
    }

    /// Whether the code is a library's, and leaves this import to the app that uses it.
    pub(crate) fn is_peer(&self, specifier: &str) -> bool {
        let package = self.by_default.files.package_in(&self.by_default.rules.folder);
        let name = names::leading_package(specifier);
        !self.app.metro.is_found
            && package.is_some_and(|it| {
                it.manifest.get("peerDependencies").is_some_and(|peers| peers.get(name).is_some())
            })
    }
}
