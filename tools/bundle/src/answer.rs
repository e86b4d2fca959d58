//! Works out the answer to one request of a running test.

use argus_core::{
    digest::Digest,
    names,
    request::{Request, RequestKind},
};
use serde::{Deserialize, Serialize};

use crate::{
    links::{Link, Need, links},
    resolve::Resolver,
    tree::{Entry, name_of},
    workspace::{Folder, Workspace},
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Answer {
    pub(crate) content: Content,
    /// Of the content.
    pub(crate) digest: Digest,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Content {
    Links(Vec<Link>),
    /// The module whose code was asked for.
    Code(String),
    /// The files under a context's folder, by their paths from it.
    Context(Vec<String>),
    File(Vec<u8>),
    Folder(Folder),
    /// There is no such file or folder.
    Missing,
    /// The message to throw.
    Refused(String),
}

impl Answer {
    /// The modules that can run because of this answer.
    pub(crate) fn modules(&self) -> Vec<&String> {
        match &self.content {
            Content::Links(links) => links.iter().flat_map(Link::reached).collect(),
            Content::Code(name) => vec![name],
            _ => Vec::new(),
        }
    }
}

pub(crate) fn answer(resolver: &Resolver<'_>, request: &Request) -> Answer {
    let workspace = Workspace::new(&*resolver.tree);
    let subject = request.subject.as_str();
    let content = match request.kind {
        RequestKind::Module => module(resolver, &workspace, request, Need::Mock),
        RequestKind::Name => module(resolver, &workspace, request, Need::Name),
        RequestKind::Code => Content::Code(subject.into()),
        RequestKind::Context => context(resolver, &workspace, request),
        RequestKind::File => found(workspace.read(subject), Content::File),
        RequestKind::Folder => found(workspace.list(subject), Content::Folder),
    };
    let digest = match &content {
        Content::File(bytes) => Digest::builder().part(bytes).finish(),
        other => Digest::of_json(other),
    };
    Answer { content, digest }
}

fn found<T>(outcome: Result<Option<T>, String>, content: fn(T) -> Content) -> Content {
    match outcome {
        Ok(Some(value)) => content(value),
        Ok(None) => Content::Missing,
        Err(message) => Content::Refused(message),
    }
}

/// The importer's name and the specifier, with the paths that tests see turned into the tree's.
pub(crate) fn in_tree(workspace: &Workspace<'_>, request: &Request) -> (String, String) {
    let real = |path: &str| path.starts_with('/').then(|| workspace.real_path(path)).flatten();
    let importer = real(&request.importer).map(|path| name_of(workspace.tree, &path));
    // The resolver knows the virtual root, and mappings must see the specifier as it was written.
    let is_in_root = request.subject.starts_with(&format!("{}/", names::VIRTUAL_ROOT));
    let specifier = if is_in_root { None } else { real(&request.subject) };
    (
        importer.unwrap_or_else(|| request.importer.clone()),
        specifier.unwrap_or_else(|| request.subject.clone()),
    )
}

fn module(
    resolver: &Resolver<'_>,
    workspace: &Workspace<'_>,
    request: &Request,
    need: Need,
) -> Content {
    let (importer, specifier) = in_tree(workspace, request);
    let mut found = links(resolver, &importer, &specifier, need);
    if specifier != request.subject {
        for link in &mut found {
            link.specifier.clone_from(&request.subject);
            if let Err(message) = &mut link.target {
                *message = message.replace(&specifier, &request.subject);
            }
        }
    }
    Content::Links(found)
}

fn context(resolver: &Resolver<'_>, workspace: &Workspace<'_>, request: &Request) -> Content {
    let (importer, specifier) = in_tree(workspace, request);
    let Some(folder) = resolver.folder(&importer, &specifier) else { return Content::Missing };
    let files = workspace.walk(&folder).filter(|(_, entry)| *entry == Entry::File);
    let mut paths: Vec<_> = files.map(|(path, _)| path).collect();
    paths.sort();
    Content::Context(paths)
}
