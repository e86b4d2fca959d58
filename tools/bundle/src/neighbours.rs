//! Answers generously. A loop over a folder stops at each request that has no answer, and would
//! otherwise cost one run for each file. Nothing here can change a verdict or a cache key, since
//! only the answers that a run uses count.

use argus_core::{
    names,
    request::{Request, RequestKind},
};

use crate::{answer::in_tree, resolve::Resolver, tree::Entry, workspace::Workspace};

/// How many runs must have stopped at a like request before its neighbours are answered too.
const RUNS_OF_A_LOOP: usize = 3;
/// How many neighbours one run gets. A later run gets the next ones.
const BATCH: usize = 1000;

/// The likely next requests of a file. `misses` holds, for each run so far, what it lacked.
pub(crate) fn neighbours(
    resolver: &Resolver<'_>,
    misses: &[Vec<Request>],
    is_answered: impl Fn(&Request) -> bool,
) -> Vec<Request> {
    let Some(latest) = misses.last().and_then(|run| run.last()) else { return Vec::new() };
    let is_alike =
        |other: &&Request| other.kind == latest.kind && other.importer == latest.importer;
    let alike = misses.iter().rev().filter_map(|run| run.iter().rfind(is_alike));
    let recent: Vec<_> = alike.take(RUNS_OF_A_LOOP).map(|it| it.subject.as_str()).collect();
    let folder = common_folder(&recent);
    if recent.len() < RUNS_OF_A_LOOP || folder.is_empty() {
        return Vec::new();
    }
    let workspace = Workspace::new(&*resolver.tree);
    let real = if latest.importer.is_empty() {
        workspace.real_path(folder)
    } else {
        let request = Request { subject: format!("{folder}/"), ..latest.clone() };
        let (importer, specifier) = in_tree(&workspace, &request);
        resolver.folder(&importer, &specifier)
    };
    let Some(real) = real else { return Vec::new() };
    let asked = &latest.subject[folder.len() + 1..];
    let subjects = workspace.walk(&real).filter_map(|(path, entry)| {
        Some(format!("{folder}/{}", spelled_like(latest.kind, asked, &path, &entry)?))
    });
    let requests = subjects.map(|subject| Request { subject, ..latest.clone() });
    requests.filter(|request| !is_answered(request)).take(BATCH).collect()
}

/// How a test that asked for `asked` would ask for `path`, if it would.
fn spelled_like<'a>(
    kind: RequestKind,
    asked: &str,
    path: &'a str,
    entry: &Entry,
) -> Option<&'a str> {
    let extension = |path: &str| Some(path.rsplit('/').next()?.rsplit_once('.')?.1.to_owned());
    let has_same_extension = extension(asked) == extension(path);
    let has_same_depth = asked.matches('/').count() == path.matches('/').count();
    match (kind, entry) {
        (RequestKind::Folder, Entry::Folder) => Some(path),
        (RequestKind::File, Entry::File) => has_same_extension.then_some(path),
        (RequestKind::Module | RequestKind::Name, _) if has_same_extension => Some(path),
        (RequestKind::Module | RequestKind::Name, Entry::File) if has_same_depth => {
            let (stem, _) = path.rsplit_once('.')?;
            (extension(stem) == extension(asked)).then_some(stem)
        }
        _ => None,
    }
}

/// The longest folder that all the paths are under.
fn common_folder<'a>(paths: &[&'a str]) -> &'a str {
    let mut folder = names::parent(paths[0]);
    while !folder.is_empty() && !paths.iter().all(|path| path.starts_with(&format!("{folder}/"))) {
        folder = names::parent(folder);
    }
    folder
}
