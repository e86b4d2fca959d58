//! Atomic writes, versioned files and the verified cache.

mod base;
mod draft;
mod io;
mod scratch;
mod secrets;
mod spawning;
mod stamp;
mod store;
mod workspaces;

pub use base::{Base, Found};
pub use io::{
    FileError, read_bytes, read_format, read_text, write_atomic, write_format, write_user_file,
};
pub use scratch::ScratchFolder;
pub use spawning::lock_spawning;
pub use stamp::Stamp;
pub use store::{Second, Store};
pub use workspaces::{folders_matching, installed_package, package_folders};
