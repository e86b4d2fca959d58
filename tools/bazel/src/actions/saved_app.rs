//! Gives tests the app that `argus sync` saved. A bundle holds only its own part of that, so a
//! change to the app reruns only the tests that it bears on.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use argus_bundle::{Definition, Server};
use argus_core::{app::App, names, program::Standing};
use argus_resolve::{Reach, framework};

use super::installed_paths::in_layout;

/// Finds the saved modules among the declared files. Those of a package count in every copy of it.
pub(super) fn give(server: &mut Server<'_>, mut app: App, tests: &[String]) {
    let (tree, folder) = (server.sources().tree.clone(), server.sources().config.root_dir.clone());
    let in_packages: BTreeSet<_> =
        app.modules.extract_if(.., |it| !names::is_first_party(it)).collect();
    server.app = app.renamed(|name| in_layout(&names::join(&folder, name), &*tree));
    // An app whose entry is a package's has a module all the same.
    server.app.modules.extend(server.app.entries.clone());
    if in_packages.is_empty() {
        return;
    }
    for package in packages_of(&server.compile_reachable(tests)) {
        let saved_folder = format!("{}/", names::at_top(package));
        let paths = in_packages
            .range(saved_folder.clone()..)
            .map_while(|it| it.strip_prefix(&saved_folder));
        server.app.modules.extend(paths.map(|path| format!("{package}/{path}")));
    }
}

/// For a test that can reach `modules`, and may compute the name of any other file of their packages.
pub(super) fn standings(
    server: &Server<'_>,
    test: &str,
    modules: &[Arc<Definition>],
) -> BTreeMap<String, Standing> {
    let is_own = |name: &str| names::is_first_party(name) && framework::path_of(name).is_none();
    let may_load_any = modules.iter().any(|it| is_own(&it.name) && it.linkage.may_ask());
    let packages = packages_of(modules);
    let is_near = |name: &&String| {
        may_load_any || names::package_folder(name).is_some_and(|it| packages.contains(it))
    };
    let reach = Reach::of(&server.scan, &server.app, test);
    let names = modules.iter().map(|it| &it.name).chain(server.app.modules.iter().filter(is_near));
    names
        .map(|name| (name.clone(), reach.standing(name)))
        .filter(|it| it.1 != Standing::Tooling)
        .collect()
}

fn packages_of(modules: &[Arc<Definition>]) -> BTreeSet<&str> {
    let of_project = modules.iter().filter(|it| !names::is_internal(&it.name));
    of_project.filter_map(|it| names::package_folder(&it.name)).collect()
}
