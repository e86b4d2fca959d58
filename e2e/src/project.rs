//! A throwaway project with a cache of its own.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    process::Command,
};

use argus_core::ci;
use tempfile::TempDir;

use crate::{Run, TestVm, binary, packages, repository, tool_cache};

pub struct Project {
    scratch: TempDir,
    root: PathBuf,
}

impl Project {
    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        let project = Self { scratch, root };
        project.write("package.json", "{}");
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    /// A copy of `fixtures/<name>`.
    pub fn fixture(name: &str) -> Self {
        let project = Self::with_files(&[]);
        let source = repository().join("fixtures").join(name).join(".");
        Run::of(Command::new("cp").arg("-RP").arg(source).arg(project.root())).exits(0);
        project
    }

    /// Adds the npm packages that its `package.json` and `package-lock.json` ask for. The project
    /// moves next to the tool cache, because hard links cannot leave a file system.
    #[must_use]
    pub fn with_packages(self) -> Self {
        let projects = tool_cache().join("projects");
        fs::create_dir_all(&projects).unwrap();
        let scratch = TempDir::new_in(projects).unwrap();
        let root = scratch.path().canonicalize().unwrap().join("project");
        Run::of(Command::new("mv").arg(&self.root).arg(&root)).exits(0);
        // A fixture may have been installed by hand in the checkout.
        fs::remove_dir_all(root.join("node_modules")).ok();
        packages::link_into(&root);
        Self { scratch, root }
    }

    /// Replaces the hard links of `with_packages` with copies. Another test's link to a shared file
    /// moves its change time, and Argus then asks Node again.
    pub fn unshare_packages(&self) {
        let shared = self.scratch.path().join("shared_modules");
        fs::rename(self.path("node_modules"), &shared).unwrap();
        Run::of(Command::new("cp").arg("-RP").arg(shared).arg(self.path("node_modules"))).exits(0);
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn cache_directory(&self) -> PathBuf {
        self.scratch.path().join("cache")
    }

    /// Every file in the cache.
    pub fn cache_entries(&self) -> Vec<PathBuf> {
        let listing =
            Run::of(Command::new("find").arg(self.cache_directory()).args(["-type", "f"]));
        listing.stdout.lines().map(PathBuf::from).collect()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        // The file of a package is shared with other projects, which must not see the edit.
        if fs::metadata(&path).is_ok_and(|metadata| metadata.nlink() > 1) {
            fs::remove_file(&path).unwrap();
        }
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces text that must be there.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} does not hold {from:?}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// Any program, started in the project as on a developer's machine.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("ARGUS_CACHE_DIRECTORY", self.cache_directory());
        for name in ci::VARIABLES.iter().chain(&["NODE", "FORCE_COLOR", "NO_COLOR", "ARGUS_HERMES"])
        {
            command.env_remove(name);
        }
        command
    }

    /// Runs `argus` on the default VM.
    pub fn argus(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(binary("argus")).args(arguments))
    }

    /// A script that runs the VM and hides its host, so that Argus takes it for a stock VM.
    pub fn stock_form_of(&self, vm: &TestVm) -> TestVm {
        let (text, path) =
            (self.scratch.path().join("stock.txt"), self.scratch.path().join("stock"));
        let hermes = vm.path.display();
        let version = format!(
            "if [ \"$1\" = --version ]; then '{hermes}' --version | grep -v Argus; exit; fi"
        );
        fs::write(&text, format!("#!/bin/sh\n{version}\nexec '{hermes}' \"$@\"\n")).unwrap();
        // A file that this process wrote could still be open in a sibling's fork, and not run.
        Run::of(Command::new("install").arg(text).arg(&path)).exits(0);
        TestVm { engine: vm.engine, path, has_host: false }
    }

    pub fn argus_on(&self, vm: &TestVm, arguments: &[&str]) -> Run {
        Run::of(self.command(binary("argus")).arg("--hermes").arg(&vm.path).args(arguments))
    }
}
