//! `argus init --bazel` and `argus sync`: write the files that run a project's tests under Bazel.

mod build_file;
mod edit;
mod git;
mod layout;
mod module_file;
mod needs;
mod packages;
mod rule;
mod targets;
mod tracked;

use std::{fs, path::Path};

use argus_config::install_folder;
use argus_core::exit::Exit;
use argus_files::{read_text, write_atomic};
use argus_provision::{ChainArgs, released_vms, shipped_pin};

use self::{
    module_file::{MODULE_FILE, RulesSource},
    targets::Files,
    tracked::Tracked,
};
use crate::{
    args::{ProjectArgs, SyncArgs},
    error::Error,
    output::say,
    setup::Setup,
};

/// `rules` is a checkout of Argus.
pub(crate) fn init(setup: &Setup, rules: Option<&Path>) -> Result<(), Error> {
    let root = install_folder(setup.root()).unwrap_or(setup.root());
    let rules = rules_source(setup, rules)?;
    let module = module_file::files(root, Some(&rules), false)?;
    let tracked = Tracked::load(&ProjectArgs::default(), &setup.workspace, root)?;
    let mut files = targets::files(&tracked, root, None)?;
    files.extend(module);
    write(root, &files)?;
    say("\nRun the tests with `bazel test //...`, and add `/bazel-*` to .gitignore.");
    Ok(())
}

fn rules_source<'a>(setup: &Setup, checkout: Option<&'a Path>) -> Result<RulesSource<'a>, Error> {
    let Some(released) = released_vms()?.filter(|_| checkout.is_none()) else {
        return Ok(RulesSource::Checkout(checkout));
    };
    let pin = shipped_pin(setup.root(), &setup.chain(&ChainArgs::default()).project_folders)?;
    Ok(RulesSource::Release { vm: pin.filter(|pin| released.contains(&pin.release)) })
}

pub(crate) fn sync(args: &SyncArgs) -> Result<Exit, Error> {
    let setup = Setup::load(&args.project, &[])?;
    let root = setup.root().ancestors().find(|folder| folder.join(MODULE_FILE).is_file());
    let root = root.ok_or_else(|| {
        Error::Usage(format!(
            "there is no {MODULE_FILE} here or above; `argus init --bazel` writes one"
        ))
    })?;
    let tracked = Tracked::load(&args.project, &setup.workspace, root)?;
    let mut files = targets::files(&tracked, root, args.project.config.as_deref())?;
    files.extend(module_file::files(root, None, false)?);
    // Git may have changed the ends of the lines.
    let lines_of = |text: &str| text.replace("\r\n", "\n");
    files.retain(|name, text| {
        !read_text(&root.join(name)).is_ok_and(|now| lines_of(&now) == lines_of(text))
    });
    if files.is_empty() {
        say("The Bazel files are up to date.");
    } else if args.check {
        for name in files.keys() {
            say(format!("{name} is out of date"));
        }
        say("Run `argus sync`.");
        return Ok(Exit::Failed);
    }
    write(root, &files)?;
    Ok(Exit::Passed)
}

fn write(root: &Path, files: &Files) -> Result<(), Error> {
    for (name, text) in files {
        // A file that is a link stays one.
        let path = root.join(name);
        write_atomic(&fs::canonicalize(&path).unwrap_or(path), text)?;
        say(format!("Wrote {name}"));
    }
    Ok(())
}
