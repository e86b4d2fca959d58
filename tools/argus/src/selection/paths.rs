//! Matching test files against the patterns of a command line.

use std::path::Path;

use argus_core::{glob::Globs, names, pattern::Pattern};

use crate::{error::Error, setup::Setup};

/// A pattern counts in every way that it can be read: as a path, a glob and a regular expression.
/// So `app/[id].test.tsx` needs no escaping, and all that Jest would match is matched.
#[derive(Default)]
pub(super) struct PathFilter {
    names: Vec<String>,
    globs: Vec<Globs>,
    expressions: Vec<Pattern>,
}

impl PathFilter {
    pub(super) fn exactly(names: Vec<String>) -> Self {
        Self { names, ..Self::default() }
    }

    pub(super) fn new(setup: &Setup, patterns: &[String]) -> Result<Self, Error> {
        let mut filter = Self::default();
        let here = setup.name_of(Path::new(""));
        let root = format!("{}/", setup.root().display());
        for pattern in patterns {
            let is_path = setup.cwd.join(pattern).exists();
            if is_path {
                filter.names.push(setup.name_of(Path::new(pattern)));
            }
            let (base, tail) = match pattern.strip_prefix(&root) {
                Some(tail) => ("", Some(tail)),
                None => (here.as_str(), pattern.strip_prefix("./")),
            };
            let glob = match tail {
                None if !pattern.contains('/') => format!("**/{pattern}"),
                _ => tail.unwrap_or(pattern).to_owned(),
            };
            let glob = pattern.contains(['*', '?', '{']).then(|| Globs::new(&[glob], base).ok());
            let is_glob = glob.flatten().map(|glob| filter.globs.push(glob)).is_some();
            let source = match tail {
                Some(tail) => format!("^{}", names::join(&argus_core::pattern::escape(base), tail)),
                None => pattern.clone(),
            };
            match Pattern::with_flags(&source, "i") {
                Ok(expression) => filter.expressions.push(expression),
                Err(_) if is_path || is_glob => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(filter)
    }

    /// With no patterns, it accepts everything.
    pub(super) fn accepts(&self, name: &str) -> bool {
        let rooted = format!("/{name}");
        (self.names.is_empty() && self.globs.is_empty() && self.expressions.is_empty())
            || self.names.iter().any(|folder| Path::new(name).starts_with(folder))
            || self.globs.iter().any(|glob| glob.is_match(name))
            || self.expressions.iter().any(|it| it.is_match(name) || it.is_match(&rooted))
    }
}
