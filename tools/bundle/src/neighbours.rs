//! Answers generously. A loop over a folder stops at each request that has no answer, and would
//! otherwise cost one run for each file. Nothing here can change a verdict or a cache key, since
//! only the answers that a run uses count.

use argus_core::{
    names,
    request::{Request, RequestKind},
};

use crate::{answer::in_tree, resolve::Resolver, tree::Entry, workspace::Workspace};

/// How many runs must have stopped at one like request before its neighbours are answered too.
const RUNS_OF_A_LOOP: usize = 3;
/// After this many runs with like requests, they count as a loop whatever their shape.
const RUNS_OF_ANY_LOOP: usize = 10;
/// How many neighbours a loop gets at first. Each further run gets twice as many as the last.
const FIRST_BATCH: usize = 100;
const MAX_BATCH: usize = 1000;

/// The likely next requests of a file. `misses` holds, for each run so far, what it lacked.
pub(crate) fn neighbours<'a>(
    resolver: &Resolver<'_>,
    misses: &'a [Vec<Request>],
    is_answered: impl Fn(&Request) -> bool,
) -> Vec<Request> {
    let Some(latest) = misses.last().and_then(|run| run.last()) else { return Vec::new() };
    let is_alike =
        |other: &&Request| other.kind == latest.kind && other.importer == latest.importer;
    let alike_in = |run: &'a Vec<Request>| {
        let subjects: Vec<_> = run.iter().filter(is_alike).map(|it| it.subject.as_str()).collect();
        (!subjects.is_empty()).then_some(subjects)
    };
    let runs: Vec<_> = misses.iter().filter_map(alike_in).collect();
    let Some(folder) = folder_of_loop(&runs) else { return Vec::new() };
    let batch = MAX_BATCH.min(FIRST_BATCH << (runs.len() - RUNS_OF_A_LOOP).min(4));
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
    requests.filter(|request| !is_answered(request)).take(batch).collect()
}

/// The folder that a loop goes through, given the like subjects that each run lacked. A loop stops
/// at its first miss and stays at one depth. Unrelated requests seldom do, and their common folder
/// may hold hundreds of megabytes.
fn folder_of_loop<'a>(runs: &[Vec<&'a str>]) -> Option<&'a str> {
    let recent = runs.last_chunk::<RUNS_OF_A_LOOP>()?;
    let subjects: Vec<_> = recent.iter().filter_map(|run| run.last().copied()).collect();
    let depth = |subject: &str| subject.matches('/').count();
    let is_regular = recent.iter().all(|run| run.len() == 1 && depth(run[0]) == depth(subjects[0]));
    let folder = common_folder(&subjects);
    (!folder.is_empty() && (is_regular || runs.len() >= RUNS_OF_ANY_LOOP)).then_some(folder)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_regular_or_lasting_misses_are_a_loop() {
        let siblings = [vec!["./data/a"], vec!["./data/b"], vec!["./data/c"]];
        assert_eq!(folder_of_loop(&siblings), Some("./data"));
        assert_eq!(folder_of_loop(&siblings[1..]), None);

        let unrelated = [vec!["@intl/a/index"], vec!["@intl/b/index"], vec!["@intl/b/data/en"]];
        assert_eq!(folder_of_loop(&unrelated), None);

        let two_loops = vec![vec!["./data/a", "./data/b"]; RUNS_OF_ANY_LOOP];
        assert_eq!(folder_of_loop(&two_loops[1..]), None);
        assert_eq!(folder_of_loop(&two_loops), Some("./data"));
    }
}
