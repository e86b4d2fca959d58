//! JavaScript regular expressions, as a Jest config writes them.

use crate::names::{self, VIRTUAL_ROOT};

/// Stands for the project's folder in a path or a pattern.
pub const ROOT_DIR: &str = "<rootDir>";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{pattern}` is not a valid pattern: {reason}")]
pub struct PatternError {
    pub pattern: String,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Pattern(regress::Regex);

impl Pattern {
    pub fn new(source: &str) -> Result<Self, PatternError> {
        Self::with_flags(source, "")
    }

    /// `flags` are JavaScript's: `"i"` ignores case.
    pub fn with_flags(source: &str, flags: &str) -> Result<Self, PatternError> {
        regress::Regex::with_flags(source, flags)
            .map(Self)
            .map_err(|error| PatternError { pattern: source.into(), reason: error.to_string() })
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.find(text).is_some()
    }

    /// The whole match, then each group.
    pub fn captures<'a>(&self, text: &'a str) -> Option<Vec<Option<&'a str>>> {
        let found = self.0.find(text)?;
        Some(found.groups().map(|group| group.map(|range| &text[range])).collect())
    }
}

/// A pattern that matches `text` and nothing else.
pub fn escape(text: &str) -> String {
    regress::escape(text)
}

/// Patterns for file paths. Jest gives them absolute paths, so they see a name under the
/// virtual root: `/node_modules/` matches `node_modules/a.js`.
#[derive(Clone, Debug, Default)]
pub struct PathPatterns(Vec<Pattern>);

impl PathPatterns {
    pub fn new(patterns: &[String], root_dir: &str) -> Result<Self, PatternError> {
        let folder = escape(virtual_path(&names::join("", root_dir)).trim_end_matches('/'));
        let compile = |pattern: &String| {
            Pattern::new(&pattern.replace(ROOT_DIR, &folder))
                .map_err(|error| PatternError { pattern: pattern.clone(), ..error })
        };
        patterns.iter().map(compile).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of the patterns matches.
    pub fn is_match(&self, name: &str) -> bool {
        !self.is_empty() && {
            let path = virtual_path(name);
            self.0.iter().any(|pattern| pattern.is_match(&path))
        }
    }
}

fn virtual_path(name: &str) -> String {
    [VIRTUAL_ROOT, "/", name].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_javascript_syntax() {
        let pattern = Pattern::new(r"^@(?!types)(\w+)(/deep)?/(.*)$").unwrap();
        let groups = [Some("@app/é"), Some("app"), None, Some("é")];
        assert_eq!(pattern.captures("@app/é").unwrap(), groups);
        assert!(!pattern.is_match("@types/node"));
        assert_eq!(Pattern::new("(").unwrap_err().pattern, "(");
    }

    #[test]
    fn paths_look_absolute_and_the_root_is_literal() {
        let sources = ["/node_modules/".into(), "^<rootDir>/build/".into()];
        let patterns = PathPatterns::new(&sources, "apps/[my] app").unwrap();
        assert!(patterns.is_match("node_modules/a.js"));
        assert!(patterns.is_match("apps/[my] app/build/a.js"));
        assert!(!patterns.is_match("apps/m app/build/a.js"));
        assert!(!patterns.is_match("build/a.js"));
        assert!(PathPatterns::new(&sources, "").unwrap().is_match("build/a.js"));
    }
}
