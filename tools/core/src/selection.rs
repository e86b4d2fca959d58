//! Which of a project's files are tests, and which are measured for coverage.

use crate::{
    config::ProjectConfig,
    glob::Globs,
    names,
    pattern::{PathPatterns, PatternError, ROOT_DIR},
};

/// What `testMatch` or `testRegex` selects.
pub struct Tests {
    globs: Globs,
    patterns: PathPatterns,
}

impl Tests {
    pub fn new(config: &ProjectConfig) -> Result<Self, PatternError> {
        Ok(Self {
            globs: Globs::of_tests(config)?,
            patterns: PathPatterns::in_project(&config.discovery.test_regex, config)?,
        })
    }

    pub fn includes(&self, name: &str) -> bool {
        self.globs.is_match(name) || self.patterns.is_match(name)
    }
}

/// As in Jest: the project's own code, without its tests, mocks, setup files and JSON.
pub struct Covered {
    selected: Globs,
    ignored: PathPatterns,
    tests: Tests,
    setup_files: Vec<String>,
}

impl Covered {
    pub fn new(config: &ProjectConfig) -> Result<Self, PatternError> {
        let setup_files = config.setup_files.iter().chain(&config.setup_files_after_env);
        let ignored = &config.coverage.coverage_path_ignore_patterns;
        Ok(Self {
            selected: Globs::new(&config.coverage.collect_coverage_from, &config.root_dir)?,
            ignored: PathPatterns::in_project(ignored, config)?,
            tests: Tests::new(config)?,
            setup_files: setup_files.map(|path| name_of(config, path)).collect(),
        })
    }

    pub fn includes(&self, name: &str) -> bool {
        names::is_first_party(name)
            && (self.selected.is_empty() || self.selected.is_match(name))
            && !self.ignored.is_match(name)
            && !self.tests.includes(name)
            && name.rsplit('.').next() != Some("json")
            && !name.split('/').any(|segment| segment == "__mocks__")
            && !self.setup_files.iter().any(|file| file == name)
    }
}

/// The name of a file or folder that the config gives as a path.
pub fn name_of(config: &ProjectConfig, path: &str) -> String {
    match path.strip_prefix(ROOT_DIR) {
        Some(rest) => names::join(&config.root_dir, rest),
        None => names::join("", path),
    }
}
