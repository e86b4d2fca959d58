//! Loads configs from throwaway folders, with the real Node.

mod babel;
mod discovery;
mod evaluation;
mod jest;
mod presets;
mod vitest;

use std::{fs, path::PathBuf};

use argus_config::{ConfigError, Platform, Request, Workspace};
use argus_core::{
    config::ProjectConfig,
    ports::{Prepared, Preprocessor, SourceFile},
};
use argus_files::{Stamp, Store};
use tempfile::TempDir;

struct Folder {
    scratch: TempDir,
    root: PathBuf,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().canonicalize().unwrap().join("my (app) [é]");
        let folder = Self { scratch, root };
        for (name, text) in [("package.json", "{}")].iter().chain(files) {
            folder.write(name, text);
        }
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Waits until what was written so far is old enough to be trusted by its stamp.
    fn settle(&self) {
        self.write("settled", "");
        while Stamp::of(&self.root.join("settled")).is_none() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }

    fn load_with(
        &self,
        config: Option<&str>,
        platform: Option<Platform>,
    ) -> Result<Workspace, ConfigError> {
        let store = &Store::new(self.scratch.path());
        let overrides = serde_json::Map::new();
        argus_config::load(&Request {
            checkout: None,
            cwd: &self.root,
            config,
            root_dir: None,
            platform,
            overrides,
            babel: false,
            store,
        })
    }

    fn load(&self) -> Workspace {
        self.load_with(None, None).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The only project, which must load without a warning.
    fn config(&self) -> ProjectConfig {
        let mut workspace = self.load();
        assert_eq!((workspace.projects.len(), workspace.warnings), (1, Vec::new()));
        workspace.projects.remove(0).config
    }

    fn tests(&self) -> Vec<String> {
        argus_config::discover(&self.root, &self.config()).unwrap().tests
    }

    fn error(&self) -> String {
        self.load_with(None, None).err().expect("the config must be refused").to_string()
    }
}

/// What the first mapping that matches makes of a specifier.
fn mapped(config: &ProjectConfig, specifier: &str) -> Option<String> {
    config.resolve.module_name_mapper.iter().find_map(|mapping| {
        let groups =
            argus_core::pattern::Pattern::new(&mapping.pattern).unwrap().captures(specifier)?;
        Some(groups.iter().enumerate().fold(mapping.targets[0].clone(), |target, (index, text)| {
            target.replace(&format!("${index}"), text.unwrap_or_default())
        }))
    })
}

/// What one of the project's tools makes of a file.
fn compiled(preprocessor: &dyn Preprocessor, name: &str, text: &str) -> String {
    let file = SourceFile {
        name,
        text,
        is_covered: false,
        folder_holds: &|_, _| false,
        goes_to_node: &|_| Ok(()),
    };
    match preprocessor.prepare(&file).unwrap() {
        Prepared::Compiled(output) => output.code,
        _ => panic!("no tool took {name}"),
    }
}

#[track_caller]
fn assert_warns(workspace: &Workspace, subjects: &[&str]) {
    let warnings = &workspace.warnings;
    assert_eq!(warnings.len(), subjects.len(), "{warnings:#?}");
    for subject in subjects {
        assert!(
            warnings.iter().any(|warning| warning.contains(subject)),
            "{subject}: {warnings:#?}"
        );
    }
}
