//! Which modules are instrumented.

use argus_core::{config::ProjectConfig, glob::Globs, names, pattern::PathPatterns};

use crate::BundleError;

/// As in Jest: the project's own code, without its tests and mocks.
pub(crate) struct Covered {
    selected: Globs,
    ignored: PathPatterns,
    test_globs: Globs,
    test_patterns: PathPatterns,
}

impl Covered {
    pub(crate) fn new(config: &ProjectConfig) -> Result<Self, BundleError> {
        let root_dir = &config.root_dir;
        Ok(Self {
            selected: Globs::new(&config.coverage.collect_coverage_from, root_dir)?,
            ignored: PathPatterns::in_project(
                &config.coverage.coverage_path_ignore_patterns,
                config,
            )?,
            test_globs: Globs::of_tests(config)?,
            test_patterns: PathPatterns::in_project(&config.discovery.test_regex, config)?,
        })
    }

    pub(crate) fn includes(&self, name: &str) -> bool {
        names::is_first_party(name)
            && (self.selected.is_empty() || self.selected.is_match(name))
            && !self.ignored.is_match(name)
            && !self.test_globs.is_match(name)
            && !self.test_patterns.is_match(name)
            && !name.split('/').any(|segment| segment == "__mocks__")
    }
}
