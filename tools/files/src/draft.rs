//! A file's next content, and the ways to put it in place with one rename.

use std::{
    env,
    fs::{File, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

const PREFIX: &str = ".argus-";
/// The umask narrows it, as for any new file.
const NEW_FILE_MODE: u32 = 0o666;

pub(crate) struct Draft<'a> {
    pub(crate) target: PathBuf,
    pub(crate) bytes: &'a [u8],
    /// Those of the file that it replaces.
    pub(crate) permissions: Option<Permissions>,
}

impl Draft<'_> {
    pub(crate) fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    pub(crate) fn replace_from_beside(&self) -> io::Result<()> {
        self.replace_from(self.folder())
    }

    /// Keeps the temporary name out of the target's folder, where a rename allows that.
    pub(crate) fn replace_out_of_sight(&self) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if self.replace_with_unnamed_file().is_ok() {
            return Ok(());
        }
        // A rename cannot leave its file system, and the temporary folder may be on another.
        self.replace_from(&env::temp_dir()).or_else(|_| self.replace_from_beside())
    }

    fn replace_from(&self, folder: &Path) -> io::Result<()> {
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(Permissions::from_mode(NEW_FILE_MODE))
            .tempfile_in(folder)?;
        self.fill(file.as_file())?;
        file.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }

    /// The file gets a name only once it is whole, for the instant before the rename. Not every
    /// file system has unnamed files.
    #[cfg(target_os = "linux")]
    fn replace_with_unnamed_file(&self) -> io::Result<()> {
        use std::os::{fd::AsRawFd, unix::fs::OpenOptionsExt};

        use nix::{
            fcntl::{AT_FDCWD, AtFlags},
            libc::O_TMPFILE,
            unistd::linkat,
        };

        let mut options = File::options();
        options.write(true).mode(NEW_FILE_MODE).custom_flags(O_TMPFILE);
        let file = options.open(self.folder())?;
        self.fill(&file)?;
        let handle = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        let name_in = |folder: &Path| {
            tempfile::Builder::new().prefix(PREFIX).make_in(folder, |name| {
                Ok(linkat(AT_FDCWD, &handle, AT_FDCWD, name, AtFlags::AT_SYMLINK_FOLLOW)?)
            })
        };
        let named = name_in(&env::temp_dir()).or_else(|_| name_in(self.folder()))?;
        named.persist(&self.target).map_err(|failure| failure.error)
    }

    fn fill(&self, mut file: &File) -> io::Result<()> {
        if let Some(permissions) = &self.permissions {
            file.set_permissions(permissions.clone())?;
        }
        file.write_all(self.bytes)
    }
}
