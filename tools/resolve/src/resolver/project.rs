//! Finds the file that an import of the project means, by each kind of rule in turn.

use std::sync::Arc;

use argus_core::{
    config::{NameMapping, ProjectConfig},
    names,
    pattern::{Pattern, ROOT_DIR, fill_groups},
};
use nodejs_built_in_modules::is_nodejs_builtin_module;
use oxc_resolver::{ResolveError, ResolveOptions, TsconfigDiscovery};

use super::{default_resolver::DefaultResolver, options};
use crate::{
    custom::{Custom, Verdict},
    error,
    file_system::{Oxc, TreeFileSystem},
    sources::Sources,
    tree::{SourceTree, name_of, path_of},
};

pub(crate) struct ProjectResolver<'a> {
    tree: Arc<dyn SourceTree>,
    /// The absolute path of the project's folder.
    root_dir: String,
    mappings: Vec<(Pattern, &'a NameMapping)>,
    custom: Option<Custom<'a>>,
    config: &'a ProjectConfig,
    as_jest: Oxc,
    /// Also finds what a bundler would: ESM-only packages, and `./a.js` for `a.ts`.
    as_bundler: Oxc,
    with_tsconfig: Oxc,
    without_platforms: Oxc,
    folders: Oxc,
}

impl<'a> ProjectResolver<'a> {
    pub(super) fn new(sources: &Sources<'a>) -> Result<Self, error::ResolveError> {
        let (tree, config) = (&sources.tree, sources.config);
        let resolve = &config.resolve;
        let jest = options::of_jest(&**tree, config);
        let bundler = options::of_bundler(&jest);
        let file_system = TreeFileSystem {
            ignore_exports_of: resolve.ignore_exports_of.clone(),
            ..TreeFileSystem::of(tree.clone())
        };
        let as_jest = Oxc::new_with_file_system(file_system, jest.clone());
        let mappings = resolve.module_name_mapper.iter().map(|mapping| {
            Ok::<_, error::ResolveError>((Pattern::new(&mapping.pattern)?, mapping))
        });
        let custom = sources.resolver.map(|resolver| {
            let default = DefaultResolver::new(tree, config, &as_jest);
            let given = default.given.clone();
            let reply = Box::new(move |call: &_| default.reply(call));
            Custom::new("The config's `resolver`", resolver, sources, given, reply)
        });
        Ok(Self {
            tree: tree.clone(),
            root_dir: path_of(&**tree, &config.root_dir),
            mappings: mappings.collect::<Result<_, _>>()?,
            custom,
            config,
            with_tsconfig: as_jest.clone_with_options(ResolveOptions {
                tsconfig: Some(TsconfigDiscovery::Auto),
                ..bundler.clone()
            }),
            without_platforms: as_jest.clone_with_options(ResolveOptions {
                extensions: options::plain_extensions(resolve),
                ..jest.clone()
            }),
            as_bundler: as_jest.clone_with_options(bundler),
            folders: as_jest.clone_with_options(options::for_folders(&jest)),
            as_jest,
        })
    }

    /// What `moduleNameMapper` makes of the specifier: the alternatives, in order.
    pub(crate) fn mapped(&self, importer: &str, specifier: &str) -> Option<Vec<String>> {
        self.mappings.iter().find_map(|(pattern, NameMapping { targets, is_own_only, .. })| {
            let groups = pattern
                .captures(specifier)
                .filter(|_| !is_own_only || names::is_first_party(importer))?;
            Some(targets.iter().map(|target| fill_groups(target, &groups)).collect())
        })
    }

    pub(super) fn prepare<'s>(&self, importer: &str, specifiers: impl Iterator<Item = &'s str>) {
        let Some(custom) = &self.custom else { return };
        let targets =
            specifiers.flat_map(|it| self.mapped(importer, it).unwrap_or_else(|| vec![it.into()]));
        let targets = targets.filter(|target| !is_nodejs_builtin_module(target));
        let requests: Vec<_> = targets.map(|target| self.with_real_root(&target)).collect();
        custom.prepare(&path_of(&*self.tree, names::parent(importer)), &requests);
    }

    pub(super) fn save(&self) {
        if let Some(custom) = &self.custom {
            custom.save();
        }
    }

    /// The name of the file, or why there is none if that is more than "not found".
    pub(crate) fn file(&self, importer: &str, specifier: &str) -> Result<String, Option<String>> {
        let specifier = self.with_real_root(specifier);
        let folder = path_of(&*self.tree, names::parent(importer));
        match self.verdict(&folder, &specifier) {
            Verdict::Found(path) => return Ok(name_of(&*self.tree, &path)),
            Verdict::Failed(reason) => return Err(Some(self.portable(&reason))),
            Verdict::AsDefault => {}
        }
        match self.by_default(importer, &folder, &specifier) {
            Ok(path) => {
                let plain = self.plain_file(&folder, &specifier, &path);
                Ok(name_of(&*self.tree, &plain.unwrap_or(path)))
            }
            Err(ResolveError::NotFound(_)) => Err(None),
            Err(error) => Err(Some(self.portable(&options::describe(&error)))),
        }
    }

    /// Jest hands out Node's own modules without asking its resolver.
    fn verdict(&self, folder: &str, specifier: &str) -> Verdict {
        let custom = self.custom.as_ref().filter(|_| !is_nodejs_builtin_module(specifier));
        custom.map_or(Verdict::AsDefault, |custom| custom.verdict(folder, specifier))
    }

    /// Whether Jest's `resolver`, or the rules saved from it, sets aside the app's file at `path`.
    pub(crate) fn overrules(&self, importer: &str, specifier: &str, path: &str) -> bool {
        let folder = path_of(&*self.tree, names::parent(importer));
        let ignores_exports = |package: &String| names::leading_package(specifier) == package;
        !matches!(self.verdict(&folder, specifier), Verdict::AsDefault)
            || self.plain_file(&folder, specifier, path).is_some()
            || self.config.resolve.ignore_exports_of.iter().any(ignores_exports)
    }

    /// The absolute path that Jest's default resolver finds, or else a bundler, or else TypeScript.
    fn by_default(
        &self,
        importer: &str,
        folder: &str,
        specifier: &str,
    ) -> Result<String, ResolveError> {
        let found = self.as_jest.resolve(folder, specifier);
        let found =
            found.or_else(|error| self.as_bundler.resolve(folder, specifier).map_err(|_| error));
        let found = found.or_else(|error| {
            if specifier.starts_with('.') || !names::is_first_party(importer) {
                return Err(error);
            }
            let importer = path_of(&*self.tree, importer);
            match self.with_tsconfig.resolve_file(&importer, specifier) {
                Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..)) => {
                    Err(self.tsconfig_fault(&importer).unwrap_or(error))
                }
                other => other,
            }
        });
        Ok(found?.path().to_string_lossy().into_owned())
    }

    /// A message goes into a piece, which holds no path of this machine.
    pub(super) fn portable(&self, message: &str) -> String {
        message.replace(&format!("{}/", self.tree.root()), "")
    }

    /// A `tsconfig.json` loads without a base that does not, and so without that base's `paths`.
    fn tsconfig_fault(&self, importer: &str) -> Option<ResolveError> {
        let tsconfig = self.with_tsconfig.find_tsconfig(importer).ok()??;
        let mut faults = tsconfig.diagnostics().iter().map(|diagnostic| &diagnostic.error);
        faults.find(|fault| matches!(fault, ResolveError::TsconfigLoadFailed { .. })).cloned()
    }

    /// The file to use when `path` is the platform's file of a module that goes without one.
    fn plain_file(&self, folder: &str, specifier: &str, path: &str) -> Option<String> {
        let inside = path.rsplit("/node_modules/").next().unwrap_or(path);
        let module = inside.rsplitn(3, '.').nth(2);
        self.config.resolve.plain_modules.iter().find(|plain| Some(plain.as_str()) == module)?;
        let found = self.without_platforms.resolve(folder, specifier).ok()?;
        found.path().to_str().map(String::from)
    }

    /// The absolute path of the folder that `specifier` names.
    pub(super) fn folder(&self, importer: &str, specifier: &str) -> Option<String> {
        let from = path_of(&*self.tree, names::parent(importer));
        let found = self.folders.resolve(from, &self.with_real_root(specifier)).ok()?;
        found.path().to_str().map(String::from)
    }

    pub(crate) fn with_real_root(&self, specifier: &str) -> String {
        match specifier.strip_prefix(ROOT_DIR) {
            Some(rest) => names::absolute(&self.root_dir, rest),
            None => specifier.into(),
        }
    }
}
