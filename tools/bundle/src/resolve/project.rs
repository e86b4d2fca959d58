//! Node's resolution with Jest's options, over the project's tree.

use std::sync::Arc;

use argus_core::{
    config::ProjectConfig,
    names::{self, VIRTUAL_ROOT},
    pattern::{self, Pattern, ROOT_DIR},
};
use oxc_resolver::{ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};

use super::file_system::TreeFileSystem;
use crate::{
    BundleError, SourceTree,
    tree::{name_of, path_of},
};

type Oxc = ResolverGeneric<TreeFileSystem>;

pub(super) struct ProjectResolver {
    tree: Arc<dyn SourceTree>,
    /// The absolute path of the project's folder.
    root_dir: String,
    mappings: Vec<(Pattern, Vec<String>)>,
    as_jest: Oxc,
    /// Also finds what a bundler would: ESM-only packages, and `./a.js` for `a.ts`.
    as_bundler: Oxc,
    /// For an app, Metro swaps the files of a package that need Node for those that its manifest
    /// names.
    as_metro: Option<Oxc>,
    with_tsconfig: Oxc,
    without_platforms: Oxc,
    plain_modules: Vec<String>,
    folders: Oxc,
}

impl ProjectResolver {
    pub(super) fn new(
        tree: &Arc<dyn SourceTree>,
        config: &ProjectConfig,
    ) -> Result<Self, BundleError> {
        let resolve = &config.resolve;
        let root_dir = path_of(&**tree, &config.root_dir);
        let extensions = resolve.module_file_extensions.iter().flat_map(|extension| {
            let platforms = resolve.platforms.iter().map(move |os| format!(".{os}.{extension}"));
            platforms.chain([format!(".{extension}")])
        });
        let module_paths =
            resolve.module_paths.iter().map(|path| config_path(&**tree, config, path));
        let directories = resolve.module_directories.iter();
        let directories = directories.map(|name| name.replace(ROOT_DIR, &root_dir));
        let jest = ResolveOptions {
            condition_names: resolve.export_conditions.clone(),
            extensions: extensions.collect(),
            main_fields: resolve.main_fields.clone(),
            modules: directories.chain(module_paths).collect(),
            node_path: false,
            ..ResolveOptions::default()
        };
        let strings = |items: &[&str]| items.iter().map(ToString::to_string).collect::<Vec<_>>();
        let bundler = ResolveOptions {
            condition_names: [jest.condition_names.clone(), strings(&["import"])].concat(),
            main_fields: [jest.main_fields.clone(), strings(&["module"])].concat(),
            extension_alias: vec![
                (".js".into(), strings(&[".js", ".ts", ".tsx"])),
                (".jsx".into(), strings(&[".jsx", ".tsx"])),
                (".mjs".into(), strings(&[".mjs", ".mts"])),
                (".cjs".into(), strings(&[".cjs", ".cts"])),
            ],
            ..jest.clone()
        };
        let tsconfig = Some(TsconfigDiscovery::Auto);
        let file_system = TreeFileSystem {
            tree: tree.clone(),
            ignore_exports_of: resolve.ignore_exports_of.clone(),
        };
        let as_jest = Oxc::new_with_file_system(file_system, jest.clone());
        let mappings = resolve.module_name_mapper.iter().map(|mapping| {
            Ok::<_, BundleError>((Pattern::new(&mapping.pattern)?, mapping.targets.clone()))
        });
        Ok(Self {
            tree: tree.clone(),
            root_dir,
            mappings: mappings.collect::<Result<_, _>>()?,
            with_tsconfig: as_jest
                .clone_with_options(ResolveOptions { tsconfig, ..bundler.clone() }),
            without_platforms: as_jest.clone_with_options(ResolveOptions {
                extensions: resolve
                    .module_file_extensions
                    .iter()
                    .map(|it| format!(".{it}"))
                    .collect(),
                ..jest.clone()
            }),
            plain_modules: resolve.plain_modules.clone(),
            as_metro: resolve.platforms.iter().any(|platform| platform == "native").then(|| {
                let alias_fields = vec![strings(&["react-native"]), strings(&["browser"])];
                as_jest.clone_with_options(ResolveOptions { alias_fields, ..jest.clone() })
            }),
            as_bundler: as_jest.clone_with_options(bundler),
            folders: as_jest.clone_with_options(ResolveOptions {
                resolve_to_context: true,
                exports_fields: Vec::new(),
                ..jest
            }),
            as_jest,
        })
    }

    /// What `moduleNameMapper` makes of the specifier: the alternatives, in order.
    pub(super) fn mapped(&self, specifier: &str) -> Option<Vec<String>> {
        self.mappings.iter().find_map(|(pattern, targets)| {
            let groups = pattern.captures(specifier)?;
            Some(targets.iter().map(|target| fill_groups(target, &groups)).collect())
        })
    }

    /// The name of the file, or why there is none if that is more than "not found".
    pub(super) fn file(&self, importer: &str, specifier: &str) -> Result<String, Option<String>> {
        let specifier = self.with_real_root(specifier);
        let folder = path_of(&*self.tree, names::parent(importer));
        let is_within_package = specifier.starts_with('.') && !names::is_first_party(importer);
        let found = match self.as_metro.as_ref().filter(|_| is_within_package) {
            Some(as_metro) => as_metro.resolve(&folder, &specifier).ok(),
            None => None,
        };
        let found = found.map_or_else(|| self.as_jest.resolve(&folder, &specifier), Ok);
        let found = match found {
            Ok(found) if self.is_plain(&found.path().to_string_lossy()) => {
                self.without_platforms.resolve(&folder, &specifier)
            }
            other => other,
        };
        let found =
            found.or_else(|error| self.as_bundler.resolve(&folder, &specifier).map_err(|_| error));
        let found = found.or_else(|error| {
            if specifier.starts_with('.') || !names::is_first_party(importer) {
                return Err(error);
            }
            let importer = path_of(&*self.tree, importer);
            match self.with_tsconfig.resolve_file(&importer, &specifier) {
                Err(ResolveError::NotFound(_) | ResolveError::ExtensionAlias(..)) => {
                    Err(self.tsconfig_fault(&importer).unwrap_or(error))
                }
                other => other,
            }
        });
        match found {
            Ok(found) => Ok(name_of(&*self.tree, &found.path().to_string_lossy())),
            Err(ResolveError::NotFound(_)) => Err(None),
            Err(error) => {
                let reason = match error {
                    ResolveError::Json(json) => format!("{}: {json}", json.path.display()),
                    other => other.to_string(),
                };
                // The message goes into the bundle, which holds no path of this machine.
                Err(Some(reason.replace(&format!("{}/", self.tree.root()), "")))
            }
        }
    }

    /// A `tsconfig.json` loads without a base that does not, and so without that base's `paths`.
    fn tsconfig_fault(&self, importer: &str) -> Option<ResolveError> {
        let tsconfig = self.with_tsconfig.find_tsconfig(importer).ok()??;
        let mut faults = tsconfig.diagnostics().iter().map(|diagnostic| &diagnostic.error);
        faults.find(|fault| matches!(fault, ResolveError::TsconfigLoadFailed { .. })).cloned()
    }

    /// Whether `path` is the platform's file of a module that goes without one.
    fn is_plain(&self, path: &str) -> bool {
        let inside = path.rsplit("/node_modules/").next().unwrap_or(path);
        let module = inside.rsplitn(3, '.').nth(2);
        self.plain_modules.iter().any(|plain| Some(plain.as_str()) == module)
    }

    /// The specifiers that start with `prefix` and that a mapping spells out whole.
    pub(super) fn mapped_names(config: &ProjectConfig, prefix: &str) -> Vec<String> {
        let names = config.resolve.module_name_mapper.iter().filter_map(|mapping| {
            let name = mapping.pattern.strip_prefix('^')?.strip_suffix('$')?;
            (name.starts_with(prefix) && pattern::escape(name) == name).then(|| name.into())
        });
        names.collect()
    }

    /// The absolute path of the folder that `specifier` names.
    pub(super) fn folder(&self, importer: &str, specifier: &str) -> Option<String> {
        let from = path_of(&*self.tree, names::parent(importer));
        let found = self.folders.resolve(from, &self.with_real_root(specifier)).ok()?;
        found.path().to_str().map(String::from)
    }

    fn with_real_root(&self, specifier: &str) -> String {
        if let Some(rest) = specifier.strip_prefix(ROOT_DIR) {
            return format!("/{}", names::join(&self.root_dir, rest));
        }
        match specifier.strip_prefix(VIRTUAL_ROOT).filter(|rest| rest.starts_with('/')) {
            Some(rest) => path_of(&*self.tree, rest),
            None => specifier.into(),
        }
    }
}

/// The absolute form of a path in the config.
pub(super) fn config_path(tree: &dyn SourceTree, config: &ProjectConfig, path: &str) -> String {
    match path.strip_prefix(ROOT_DIR) {
        Some(rest) => path_of(tree, &names::join(&config.root_dir, rest)),
        None if path.starts_with('/') => path.into(),
        None => path_of(tree, path),
    }
}

fn fill_groups(target: &str, groups: &[Option<&str>]) -> String {
    let mut parts = target.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.bytes().next().filter(u8::is_ascii_digit) {
            Some(digit) => {
                let group = groups.get(usize::from(digit - b'0')).copied().flatten();
                filled.extend([group.unwrap_or_default(), &part[1..]]);
            }
            None => filled.extend(["$", part]),
        }
    }
    filled
}
