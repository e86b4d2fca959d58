//! What an import means to the app's code in a test, where Metro and Jest differ.

use argus_core::{metro::MetroConfig, names};
use nodejs_built_in_modules::is_nodejs_builtin_module;
use serde_json::Value;

use crate::{
    custom::{EMPTY, Verdict},
    file_system::{locate, parse_manifest},
    framework,
    resolver::Resolver,
    roles::is_test_library,
    tree::path_of,
};

impl Resolver<'_> {
    /// Whether the project's `package.json` has the package for its development alone, or it is only for tests.
    pub(crate) fn is_for_development(&self, specifier: &str) -> bool {
        let manifest = self.manifest.get_or_init(|| {
            let (path, _) = locate(&*self.tree, &path_of(&*self.tree, &self.config_file()), true)?;
            parse_manifest::<Value>(&self.tree.read_manifest(&path).ok()?)
        });
        let lists = |list| {
            manifest
                .as_ref()
                .is_some_and(|it| it[list].get(names::leading_package(specifier)).is_some())
        };
        is_test_library(specifier)
            || lists("devDependencies") && !lists("dependencies") && !lists("peerDependencies")
    }

    /// Whether Metro moves such a `require` to the uses of its variable.
    pub(crate) fn inlines(&self, specifier: &str, is_import: bool) -> bool {
        self.metro.as_ref().map(|it| &it.app.metro).is_some_and(
            |MetroConfig { is_found, shipped, .. }| {
                // Expo leaves an import that nothing uses, which a link does not show.
                *is_found
                    && shipped.inlines(specifier)
                    && !(is_import && shipped.has_live_exports())
            },
        )
    }

    /// Whether a mapping puts this file of a package, such as its entry for Node, in place of Metro's.
    pub(crate) fn is_substitute(&self, importer: &str, specifier: &str, target: &str) -> bool {
        let is_mapped = || self.in_project.mapped(importer, specifier).is_some();
        let metro =
            self.metro.as_ref().filter(|_| names::package_of(target).is_some() && is_mapped());
        let from = path_of(&*self.tree, importer);
        let metros = metro.and_then(|metro| metro.plain_build(&from, specifier));
        metros.is_some_and(|path| {
            names::package_of(&path) == names::package_of(target)
                && self.name_in_app(&path) != target
        })
    }

    /// What the app's code gets in a test, if Metro has a say. `jests` is what Jest finds.
    pub(crate) fn file_for_app(
        &self,
        importer: &str,
        specifier: &str,
        is_import: bool,
        jests: Option<&str>,
    ) -> Option<String> {
        let is_tested = !self.config.resolve.is_bundle && framework::path_of(importer).is_none();
        let metro = self.metro.as_ref().filter(|_| is_tested)?;
        // The preset mocks it file by file, and testing libraries know its components.
        if jests.is_some_and(|jests| names::package_of(jests) == Some("react-native")) {
            return None;
        }
        let from = path_of(&*self.tree, importer);
        let (specifier, verdict) = match self.in_project.mapped(importer, specifier) {
            None => (specifier.into(), metro.verdict(&from, specifier, is_import)),
            Some(targets) => {
                let leads_there =
                    |it: &String| self.in_project.file(importer, it).ok().as_deref() == jests;
                let target =
                    self.in_project.with_real_root(&targets.into_iter().find(leads_there)?);
                // A mapping may name one file of a package, to get just that.
                if target.starts_with(['/', '.']) && !names::is_first_party(jests?) {
                    return None;
                }
                (target, Verdict::AsDefault)
            }
        };
        let path = match verdict {
            Verdict::Found(path) => path,
            Verdict::Failed(_) => return None,
            Verdict::AsDefault => {
                let shipped = metro.file(&from, &specifier, is_import)?;
                let is_jests = jests.is_some_and(|jests| path_of(&*self.tree, jests) == shipped);
                let plain = (!is_jests).then(|| metro.plain_build(&from, &specifier)).flatten();
                plain.unwrap_or(shipped)
            }
        };
        let is_asset = path != EMPTY && !names::is_code(&path);
        if is_asset && jests.is_some() || self.in_project.overrules(importer, &specifier, &path) {
            return jests.map(String::from);
        }
        // No test can run native code, so Node's own module stands in for a package that needs it.
        let is_stood_in = is_nodejs_builtin_module(&specifier) && metro.has_native_code(&path);
        let nodes = is_stood_in.then(|| self.built_in(&specifier, None).ok()).flatten();
        Some(nodes.unwrap_or_else(|| self.name_in_app(&path)))
    }
}
