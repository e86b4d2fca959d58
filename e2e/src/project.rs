//! A throwaway project with a cache of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use crate::{Run, TestVm, binary, repository};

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

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn cache_directory(&self) -> PathBuf {
        self.scratch.path().join("cache")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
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
        for name in ["CI", "GITHUB_ACTIONS", "FORCE_COLOR", "NO_COLOR", "ARGUS_HERMES"] {
            command.env_remove(name);
        }
        command
    }

    /// Runs `argus` on the default VM.
    pub fn argus(&self, arguments: &[&str]) -> Run {
        Run::of(self.command(binary("argus")).args(arguments))
    }

    pub fn argus_on(&self, vm: &TestVm, arguments: &[&str]) -> Run {
        Run::of(self.command(binary("argus")).arg("--hermes").arg(&vm.path).args(arguments))
    }
}
