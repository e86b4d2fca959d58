//! What the rules' repositories ask about a lock file. Each answer is JSON on stdout, which Bazel
//! neither stores nor logs.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use argus_npm::{Folder, copied_files, read_tree, registry_settings};
use clap::Subcommand;
use serde_json::json;

use crate::error::ActionError;

#[derive(Subcommand)]
pub enum LockQuestion {
    /// Where each package is installed.
    Tree {
        /// The folder of the lock file.
        folder: PathBuf,
        /// Its name.
        lockfile: String,
        /// Leave out what only `devDependencies` need.
        #[arg(long)]
        no_dev: bool,
    },
    /// The files that a package manager copies from a folder.
    Files {
        folder: PathBuf,
        /// Only those that would be published.
        #[arg(long)]
        packed: bool,
    },
    /// What Yarn's or pnpm's settings say of registries, tokens included.
    Registries {
        /// That of the package to fetch, with its `@`.
        scope: String,
        /// Later ones win.
        files: Vec<PathBuf>,
    },
}

pub(super) fn run(question: &LockQuestion) -> Result<(), ActionError> {
    let answer = match question {
        LockQuestion::Tree { folder, lockfile, no_dev } => {
            let mut folder = Folder::new(folder);
            json!({ "value": read_tree(&mut folder, lockfile, !no_dev)?, "watch": folder })
        }
        LockQuestion::Files { folder, packed } => {
            let mut folder = Folder::new(folder);
            json!({ "value": copied_files(&mut folder, *packed)?, "watch": folder })
        }
        LockQuestion::Registries { scope, files } => {
            json!({ "value": registry_settings(files, scope)? })
        }
    };
    let written = io::stdout().write_all(format!("{answer}\n").as_bytes());
    written.map_err(|error| ActionError::Usage(format!("cannot write to stdout: {error}")))
}
