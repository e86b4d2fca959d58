//! Where the source of a build comes from.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use argus_core::{digest::Digest, engine::EngineKind, pins::Pin, release::Release};
use argus_files::read_bytes;

use super::host_source;
use crate::{
    archive,
    args::ChainArgs,
    error::{ProvisionError, Result, cannot_read, cannot_write},
    shelf::{empty_folder, files_under},
    tool::BuildLog,
};

const UPSTREAM: &str = "https://github.com/facebook/hermes.git";

enum Origin {
    Folder(PathBuf),
    Archive(PathBuf),
    Git { url: String, reference: String },
}

pub(crate) struct SourceTree {
    origin: Origin,
    /// What the tree holds, when a tag or the user says so.
    pub(crate) identity: Option<(EngineKind, Release)>,
    /// Names its build in the cache. It changes when the source does, or the host's.
    pub(crate) key: String,
}

impl SourceTree {
    pub(crate) fn pinned(pin: &Pin) -> Result<Self> {
        Self::new(
            Origin::Git { url: UPSTREAM.into(), reference: pin.tag.clone() },
            Some(pin.clone()),
        )
    }

    /// The tree that `--hermes-source` names. A git URL with no `#REF` gives the pinned tag.
    pub(crate) fn named(args: &ChainArgs, pin: Option<&Pin>) -> Result<Option<Self>> {
        let Some(source) = &args.hermes_source else { return Ok(None) };
        let origin = match Path::new(source).canonicalize() {
            Ok(path) if path.is_dir() => Origin::Folder(path),
            Ok(path) => Origin::Archive(path),
            Err(_) if source.contains(':') => {
                let default = pin.map_or("HEAD", |pin| &pin.tag);
                let (url, reference) = source.rsplit_once('#').unwrap_or((source, default));
                Origin::Git { url: url.into(), reference: reference.into() }
            }
            Err(error) => return Err(cannot_read(Path::new(source))(error)),
        };
        let holds = match (&args.hermes_release, &origin) {
            (Some(release), _) => {
                Some(Pin::from_tag(&format!("hermes-{release}")).ok_or_else(|| {
                    ProvisionError::Build(format!(
                        "`{release}` is not a release such as 250829098.0.17"
                    ))
                })?)
            }
            (None, Origin::Git { reference, .. }) => Pin::from_tag(reference),
            (None, _) => None,
        };
        Self::new(origin, holds).map(Some)
    }

    fn new(origin: Origin, holds: Option<Pin>) -> Result<Self> {
        let identity = holds.map(|pin| (pin.engine, pin.release));
        let mut digest = Digest::builder();
        digest.part(Digest::of_json(&identity)).part(host_source::digest());
        match &origin {
            Origin::Git { url, reference } => drop(digest.part(url).part(reference)),
            Origin::Archive(path) => drop(digest.part(read_bytes(path)?)),
            Origin::Folder(folder) => {
                for name in files_under(folder)? {
                    let content = fs::read(folder.join(&name)).unwrap_or_default();
                    digest.part(name.as_os_str().as_encoded_bytes()).part(content);
                }
            }
        }
        Ok(Self { origin, identity, key: format!("built-{}", &digest.finish().to_string()[..16]) })
    }

    pub(crate) fn needs_git(&self) -> bool {
        matches!(self.origin, Origin::Git { .. })
    }

    /// Makes `target` in one step, so that a tree that is there is whole.
    pub(crate) fn place(&self, target: &Path, log: &BuildLog) -> Result<()> {
        let staging = target.with_added_extension("partial");
        empty_folder(&staging)?;
        let root = match &self.origin {
            Origin::Folder(folder) => {
                let link = staging.join("link");
                symlink(project_root(folder, folder)?, &link).map_err(cannot_write(&link))?;
                link
            }
            Origin::Archive(path) => {
                archive::unpack(path, &path.display().to_string(), &staging)?;
                project_root(&staging, path)?
            }
            Origin::Git { url, reference } => {
                let fetch = ["fetch", "--depth=1", "--", url, reference];
                for step in
                    [&["init", "--quiet"], &fetch[..], &["checkout", "--quiet", "FETCH_HEAD"]]
                {
                    let mut git = Command::new("git");
                    // Inside a git hook these would point at the user's own repository.
                    git.env_remove("GIT_DIR")
                        .env_remove("GIT_WORK_TREE")
                        .env_remove("GIT_INDEX_FILE");
                    log.run(git.args(step).current_dir(&staging))?;
                }
                staging
            }
        };
        fs::remove_file(target).ok();
        fs::rename(root, target).map_err(cannot_write(target))
    }
}

/// The shallowest folder with a `CMakeLists.txt`: archives wrap the tree in a folder or two.
fn project_root(folder: &Path, source: &Path) -> Result<PathBuf> {
    let lists = files_under(folder)?.into_iter().filter(|name| name.ends_with("CMakeLists.txt"));
    let list = lists.min_by_key(|name| name.components().count()).ok_or_else(|| {
        ProvisionError::Build(format!("{} holds no CMakeLists.txt", source.display()))
    })?;
    Ok(folder.join(list).with_file_name(""))
}
