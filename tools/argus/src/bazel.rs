//! `argus init --bazel` and `argus sync`: write the files that run a project's tests under Bazel.

mod build_file;
mod edit;
mod git;
mod installed;
mod layout;
mod module_file;
mod needs;
mod packages;
mod rule;
mod runs;
mod saved;
mod settings;
mod targets;
mod tracked;
mod watched_tree;
mod written;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use argus_config::{install_folder, project_folder};
use argus_core::{exit::Exit, names};
use argus_files::{FileError, read_text, write_atomic};
use argus_provision::{ChainArgs, released_vms, shipped_pin};

use self::{
    layout::{Files, Layout},
    module_file::{MODULE_FILE, RulesSource},
    packages::Packages,
    tracked::Run,
    written::Written,
};
use crate::{
    args::{ProjectArgs, SyncArgs},
    error::Error,
    output::say,
};

/// The module around the current folder, with every run in it.
struct Module {
    layout: Layout,
    written: Written,
    runs: Vec<Run>,
}

/// What is not yet as it should be.
struct Changes {
    root: PathBuf,
    files: Files,
    /// The saved configs of projects that are gone.
    obsolete: Vec<String>,
}

/// `checkout` is one of Argus, which has the rules.
pub(crate) fn init(checkout: Option<&Path>) -> Result<(), Error> {
    let cwd = current_folder()?;
    let project = project_folder(&cwd).unwrap_or(&cwd);
    let top = install_folder(project).unwrap_or(project);
    // A module around the repository is somebody else's.
    let repository = top.ancestors().find(|folder| folder.join(".git").exists());
    let root = module_around(&cwd).filter(|root| repository.is_none_or(|it| root.starts_with(it)));
    let root = root.unwrap_or(top);
    let module = Module::load(root, &cwd, &ProjectArgs::default())?;
    let rules = rules_source(&module.runs, checkout)?;
    module.changes(Some(&rules))?.apply()?;
    say("\nRun the tests with `bazel test //...`, and add `/bazel-*` to .gitignore.");
    Ok(())
}

pub(crate) fn sync(args: &SyncArgs) -> Result<Exit, Error> {
    let cwd = current_folder()?;
    let root = module_around(&cwd).ok_or_else(|| {
        Error::Usage(format!(
            "there is no {MODULE_FILE} here or above; `argus init --bazel` writes one"
        ))
    })?;
    let changes = Module::load(root, &cwd, &args.project)?.changes(None)?;
    let outdated: Vec<_> = changes.files.keys().chain(&changes.obsolete).collect();
    if outdated.is_empty() {
        say("The Bazel files are up to date.");
    } else if args.check {
        for name in outdated {
            say(format!("{name} is out of date"));
        }
        say("Run `argus sync`.");
        return Ok(Exit::Failed);
    }
    changes.apply()?;
    Ok(Exit::Passed)
}

fn current_folder() -> Result<PathBuf, Error> {
    env::current_dir().map_err(Error::system("find the current folder"))
}

fn module_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|above| above.join(MODULE_FILE).is_file())
}

fn rules_source<'a>(runs: &[Run], checkout: Option<&'a Path>) -> Result<RulesSource<'a>, Error> {
    let Some(released) = released_vms()?.filter(|_| checkout.is_none()) else {
        return Ok(RulesSource::Checkout(checkout));
    };
    let mut pins = Vec::new();
    for Run { setup, .. } in runs {
        pins.extend(shipped_pin(
            setup.root(),
            &setup.chain(&ChainArgs::default()).project_folders,
        )?);
    }
    Ok(RulesSource::Release { vm: pins.into_iter().find(|pin| released.contains(&pin.release)) })
}

impl Module {
    /// `args` are for the run in `cwd`.
    fn load(root: &Path, cwd: &Path, args: &ProjectArgs) -> Result<Self, Error> {
        let mut layout = Layout::new(root)?;
        let written = Written::read(&layout)?;
        // In a module of many languages, the packages may be installed in a folder of their own.
        let saved = written.configs.iter().map(|config| layout.path_of(names::parent(config)));
        let starts: Vec<_> = [cwd.into()].into_iter().chain(saved).collect();
        let installed =
            starts.iter().filter_map(|it| install_folder(it)).find(|it| it.starts_with(root));
        layout.set_install_folder(installed.unwrap_or(root));
        let runs = runs::find(&layout, &written, &layout.name_of(cwd), args)?;
        layout.new_packages.extend(runs.iter().map(|run| run.folder.clone()));
        Ok(Self { layout, written, runs })
    }

    /// `rules` is where a module that lacks them gets them.
    fn changes(self, rules: Option<&RulesSource>) -> Result<Changes, Error> {
        let Self { layout, written, runs } = &self;
        let root = &layout.root;
        let packages = Packages::new(layout, module_file::hub_name(root, &layout.install_folder)?);
        let (mut files, needs_node) = targets::files(layout, &packages, written, runs)?;
        files.extend(module_file::files(root, &layout.install_folder, rules, needs_node)?);
        let (record, needless) = installed::files(root, &layout.path_of(&layout.install_folder))?;
        files.extend(record);

        // A target that people have kept may still name its config.
        let is_named = |config: &String| {
            let file = format!("{}\"", config.rsplit('/').next().unwrap_or(config));
            let build_file = layout.build_source(layout.package_of(config)).map(|(name, _)| name);
            build_file.is_ok_and(|name| files.get(&name).is_some_and(|text| text.contains(&file)))
        };
        let is_obsolete =
            |it: &&String| !files.contains_key(*it) && !is_named(it) && root.join(it).exists();
        let obsolete =
            written.configs.iter().filter(is_obsolete).cloned().chain(needless).collect();
        // Git may have changed the ends of the lines.
        let lines_of = |text: &str| text.replace("\r\n", "\n");
        files.retain(|name, text| {
            !read_text(&root.join(name)).is_ok_and(|now| lines_of(&now) == lines_of(text))
        });
        Ok(Changes { root: root.clone(), files, obsolete })
    }
}

impl Changes {
    fn apply(&self) -> Result<(), Error> {
        for (name, text) in &self.files {
            // A file that is a link stays one.
            let path = self.root.join(name);
            write_atomic(&fs::canonicalize(&path).unwrap_or(path), text)?;
            say(format!("Wrote {name}"));
        }
        for name in &self.obsolete {
            let path = self.root.join(name);
            fs::remove_file(&path).map_err(|source| FileError::Write { path, source })?;
            say(format!("Removed {name}"));
        }
        Ok(())
    }
}
