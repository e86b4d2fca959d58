//! The project's config, as options for `oxc_resolver`.

use argus_core::{
    config::{ProjectConfig, ResolveConfig},
    names,
    pattern::ROOT_DIR,
};
use oxc_resolver::{ResolveError, ResolveOptions};

use crate::{SourceTree, file_system::locate, tree::path_of};

pub(super) fn strings(items: &[&str]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// The rules of Jest's default resolver.
pub(super) fn of_jest(tree: &dyn SourceTree, config: &ProjectConfig) -> ResolveOptions {
    let resolve = &config.resolve;
    let plain = plain_extensions(resolve);
    // Jest tries every extension with one platform before any with the next.
    let with_platforms = resolve
        .platforms
        .iter()
        .flat_map(|platform| plain.iter().map(move |extension| format!(".{platform}{extension}")));
    ResolveOptions {
        condition_names: resolve.export_conditions.clone(),
        extensions: with_platforms.chain(plain.clone()).collect(),
        main_fields: resolve.main_fields.clone(),
        modules: [module_directories(tree, config), module_paths(tree, config)].concat(),
        node_path: false,
        ..ResolveOptions::default()
    }
}

pub(super) fn of_bundler(jest: &ResolveOptions) -> ResolveOptions {
    ResolveOptions {
        condition_names: [jest.condition_names.clone(), strings(&["import"])].concat(),
        main_fields: [jest.main_fields.clone(), strings(&["module"])].concat(),
        extension_alias: vec![
            (".js".into(), strings(&[".js", ".ts", ".tsx"])),
            (".jsx".into(), strings(&[".jsx", ".tsx"])),
            (".mjs".into(), strings(&[".mjs", ".mts"])),
            (".cjs".into(), strings(&[".cjs", ".cts"])),
        ],
        ..jest.clone()
    }
}

/// Finds the folder that a specifier names, in place of a file.
pub(super) fn for_folders(jest: &ResolveOptions) -> ResolveOptions {
    ResolveOptions { resolve_to_context: true, exports_fields: Vec::new(), ..jest.clone() }
}

pub(super) fn plain_extensions(resolve: &ResolveConfig) -> Vec<String> {
    resolve.module_file_extensions.iter().map(|extension| format!(".{extension}")).collect()
}

/// The folders that hold packages, which are looked for in each folder above the importer.
pub(super) fn module_directories(tree: &dyn SourceTree, config: &ProjectConfig) -> Vec<String> {
    let root_dir = path_of(tree, &config.root_dir);
    let directories = config.resolve.module_directories.iter();
    directories.map(|name| name.replace(ROOT_DIR, &root_dir)).collect()
}

/// The absolute folders that are searched next, from any importer.
pub(super) fn module_paths(tree: &dyn SourceTree, config: &ProjectConfig) -> Vec<String> {
    let hoisted = pnpm_hoisted_folder(tree, &path_of(tree, &config.root_dir));
    // The hoisted folder holds every package of the workspace, so the project's own paths go first.
    let node_path = config.machine.node_path.iter().filter(|it| Some(*it) != hoisted.as_ref());
    let mut paths: Vec<_> = node_path.cloned().collect();
    paths.extend(config.resolve.module_paths.iter().map(|path| config_path(tree, config, path)));
    paths.extend(hoisted);
    paths
}

/// pnpm links all the packages that are installed into one folder, and its launcher of `jest` puts
/// that on `NODE_PATH`. So tests import from it without their authors' knowing.
fn pnpm_hoisted_folder(tree: &dyn SourceTree, root_dir: &str) -> Option<String> {
    let mut folders = std::path::Path::new(root_dir).ancestors();
    folders.find_map(|folder| {
        let modules = folder.join("node_modules");
        // A tree that a build system lays out has no state file.
        let state = locate(tree, modules.join(".modules.yaml").to_str()?, true)
            .and_then(|(path, _)| String::from_utf8(tree.read_manifest(&path).ok()?).ok());
        let store = modules.join(state.as_deref().and_then(virtual_store_of).unwrap_or(".pnpm"));
        Some(locate(tree, store.join("node_modules").to_str()?, true)?.0)
    })
}

/// pnpm writes its state as YAML or as indented JSON. Both have the field on a line of its own.
fn virtual_store_of(state: &str) -> Option<&str> {
    state.lines().find_map(|line| {
        let (key, value) = line.split_once(':')?;
        let is_store = key.trim_matches([' ', '"']) == "virtualStoreDir";
        is_store.then(|| value.trim_matches([' ', '"', '\'', ',']))
    })
}

/// The absolute form of a path in the config.
pub(super) fn config_path(tree: &dyn SourceTree, config: &ProjectConfig, path: &str) -> String {
    match path.strip_prefix(ROOT_DIR) {
        Some(rest) => path_of(tree, &names::join(&config.root_dir, rest)),
        None if path.starts_with('/') => path.into(),
        None => path_of(tree, path),
    }
}

/// The package that a specifier starts with, unless it is a path or one of a package's `imports`.
pub(super) fn package_name(specifier: &str) -> Option<&str> {
    (!specifier.starts_with(['.', '/', '#'])).then(|| names::leading_package(specifier))
}

pub(super) fn describe(error: &ResolveError) -> String {
    match error {
        ResolveError::Json(json) => format!(
            "{} is not valid JSON: {}. Correct it, or install its package again.",
            json.path.display(),
            json.message.trim_end_matches('.'),
        ),
        other => other.to_string(),
    }
}
