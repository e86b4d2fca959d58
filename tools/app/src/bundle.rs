//! An app's release bundle for one platform, as a project that the bundler can serve.

use std::collections::{BTreeMap, VecDeque};

use argus_bundle::Server;
use argus_core::{
    app::StartUpPlan,
    config::{AssetExports, AssetRule, ProjectConfig, ResolveConfig, RuntimeConfig},
    metro::AppConfig,
    names, pattern,
    program::Role,
    syntax::Rewrite,
};

/// By its name, the module that imports each on a shortest way from an entry.
pub(crate) type Importers = BTreeMap<String, Option<String>>;

pub(crate) fn config_of(
    project: &ProjectConfig,
    app: &AppConfig,
    platform: &str,
    has_react_native: bool,
) -> ProjectConfig {
    let mut resolve = project.resolve.clone();
    if app.metro.is_found {
        let babel_aliases = app.metro.babel_aliases.clone();
        resolve = ResolveConfig { babel_aliases, ..ResolveConfig::default() };
    }
    let mut config = ProjectConfig {
        root_dir: if app.metro.is_found { &app.folder } else { &project.root_dir }.clone(),
        resolve: ResolveConfig { is_bundle: true, ..resolve },
        setup_files: has_react_native
            .then(|| names::REACT_NATIVE_GLOBALS.into())
            .into_iter()
            .collect(),
        runtime: RuntimeConfig {
            dialect: project.runtime.dialect,
            platform: Some(platform.into()),
            inject_globals: false,
            ..RuntimeConfig::default()
        },
        apps: vec![app.clone()],
        machine: project.machine.clone(),
        ..ProjectConfig::default()
    };
    let mut shipped = app.metro.shipped.clone();
    shipped.platform = platform.into();
    config.transform.syntax = project.transform.syntax.clone();
    config.transform.syntax.shipped = Some(shipped);
    config.transform.syntax.rewrites.insert(Rewrite::Aliases);
    // A library's own build may take syntax that its tests' Babel has never been given.
    if !app.metro.is_found {
        config.transform.ignore_patterns.clone_from(&project.transform.ignore_patterns);
    }
    // An asset is a number in a bundle.
    let extensions: Vec<_> = app.metro.asset_exts.iter().map(|it| pattern::escape(it)).collect();
    let pattern = format!(r"\.({})$", extensions.join("|"));
    config.transform.assets.push(AssetRule { pattern, exports: AssetExports::Value(1.into()) });
    config
}

pub(crate) fn importers(server: &Server<'_>) -> Importers {
    let start = &server.start;
    let mut importers = Importers::new();
    let roots = start.entries.iter().chain(&start.polyfills);
    let mut pending: VecDeque<_> = roots.map(|root| (root, None::<&String>)).collect();
    while let Some((name, importer)) = pending.pop_front() {
        let linkage = server.scan.linkage(name).filter(|_| !importers.contains_key(name));
        let Some(linkage) = linkage else { continue };
        importers.insert(name.clone(), importer.cloned());
        pending.extend(linkage.reached().map(|next| (next, Some(name))));
    }
    importers
}

/// From an entry to the module.
pub(crate) fn chain_to(importers: &Importers, module: &str) -> Vec<String> {
    let upwards = std::iter::successors(Some(module.to_owned()), |it| importers.get(it)?.clone());
    let mut chain: Vec<_> = upwards.collect();
    chain.reverse();
    chain
}

pub(crate) fn plan(server: &Server<'_>) -> StartUpPlan {
    let start = &server.start;
    let is_held = |name: &&String| server.scan.contains(name);
    let first = start.polyfills.iter().chain(start.run_before.iter().filter(is_held));
    let modules = first.chain(&start.entries).chain(start.root_layout.iter().filter(is_held));
    StartUpPlan {
        modules: modules.cloned().collect(),
        later: imports_for_effect(server),
        ..StartUpPlan::default()
    }
}

/// The packages that the app's modules import only for their effect, as they do a polyfill.
pub fn imports_for_effect(server: &Server<'_>) -> Vec<(String, String)> {
    let of_app = server.scan.modules().filter(|(_, linkage)| linkage.role == Role::App);
    let links = of_app.flat_map(|(_, linkage)| &linkage.links);
    let links = links.filter(|link| link.is_for_effect && !link.specifier.starts_with('.'));
    let targets =
        links.filter_map(|link| Some((link.specifier.clone(), link.target.clone().ok()?)));
    let in_packages =
        |target: &String| !names::is_first_party(target) && !names::is_internal(target);
    let by_specifier: BTreeMap<_, _> = targets.filter(|(_, target)| in_packages(target)).collect();
    by_specifier.into_iter().collect()
}
