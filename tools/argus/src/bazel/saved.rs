//! The config that `sync` saves for a project, and the files and packages that it rests on.

use std::{collections::BTreeMap, fs, path::Path};

use argus_config::{LOCK_FILES, Project, SavedConfig, fingerprint, is_landmark, without_ranges};
use argus_core::names;

use super::{
    layout::Layout,
    needs::Imports,
    packages::{Packages, owner_of},
    tracked::Run,
};

const MANIFEST: &str = "package.json";

/// It is the same whether or not this machine has the files that git ignores, and after a bump of a
/// package that the config does not load.
pub(super) fn config(
    layout: &Layout,
    packages: &Packages,
    run: &Run,
    project: &Project,
    imports: &Imports,
) -> SavedConfig {
    let mut saved = run.setup.workspace.saved(project, imports.saved_app.clone());
    saved.extras.detours.clone_from(&imports.detours);
    if imports.detours.as_ref().is_some_and(|it| it.resolver.is_some()) {
        // Its answers stand in place of the rules that it follows in part.
        saved.config.resolve = project.config.resolve.clone();
    }
    let folder = run.name_of(&project.config.root_dir);
    let path_of = |name: &str| layout.path_of(&names::join(&folder, name));
    let files = &mut saved.extras.saved_from;
    files.retain(|name, fingerprint| match fingerprint {
        Some(_) if LOCK_FILES.iter().any(|lock| Path::new(name).ends_with(lock)) => false,
        Some(_) => !layout.checkout.ignores(&path_of(name)),
        None => !layout.repository.would_ignore(&path_of(name)),
    });
    let loads_manifest = |name: &String| {
        let text = fs::read_to_string(path_of(name)).unwrap_or_default();
        names::is_code(name)
            && [MANIFEST, "/package'", "/package\""].iter().any(|it| text.contains(it))
    };
    if !files.keys().any(loads_manifest) {
        for (name, print) in
            files.iter_mut().filter(|(name, _)| Path::new(name).ends_with(MANIFEST))
        {
            *print = print.as_ref().map(|_| landmark_print(&path_of(name)));
        }
    }
    let places = packages_read(layout, packages, run).into_iter();
    saved.extras.saved_with =
        places.map(|(it, version)| (names::relative(&folder, &it), version)).collect();
    let start = names::relative(&folder, &run.start);
    saved.extras.config_flag = run.config_flag.clone().map(|value| (start, value));
    saved
}

/// The version at each place from which the config loaded a package. A place beside the project's
/// own files where it found none counts too, since presets look for what is installed.
fn packages_read(
    layout: &Layout,
    packages: &Packages,
    run: &Run,
) -> BTreeMap<String, Option<String>> {
    let importer = run.name_of(MANIFEST);
    // Babel's aliases are tried with the names of the project's own files.
    let is_sample = |package: &str| {
        let own = run.name_of(package);
        package.contains('.')
            || layout.files.iter().any(|it| {
                it.strip_prefix(&own)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
            })
    };
    let mut places = BTreeMap::new();
    for path in run.setup.workspace.config_inputs.paths().files {
        let name = layout.name_of(&path);
        let Some((folder, package)) = owner_of(&name).filter(|_| !name.starts_with("../")) else {
            continue;
        };
        if layout.path_of(folder).exists() {
            places.extend(
                packages.versions_of(&importer, folder).map(|(it, version)| (it, Some(version))),
            );
        } else if folder.matches("node_modules").count() == 1 && !is_sample(package) {
            places.insert(folder.into(), None);
        }
    }
    places
}

/// The files that bring a workspace, a config or a patch. Those whose content no saved config
/// answers for have a fingerprint.
pub(super) fn landmarks(layout: &Layout) -> BTreeMap<String, String> {
    let describe = |name: &String| {
        let is_of_workspace = layout.workspaces.iter().any(|it| names::join(it, MANIFEST) == *name);
        let is_patch = Path::new(name).extension().is_some_and(|extension| extension == "patch");
        let print = (is_of_workspace || is_patch).then(|| landmark_print(&layout.path_of(name)));
        (name.clone(), print.unwrap_or_default())
    };
    layout.files.iter().filter(|name| is_landmark(name)).map(describe).collect()
}

fn landmark_print(path: &Path) -> String {
    let bytes = fs::read(path).unwrap_or_default();
    fingerprint(&without_ranges(&bytes).map_or(bytes, String::into_bytes))
}
