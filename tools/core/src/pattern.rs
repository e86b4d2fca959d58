//! JavaScript regular expressions, as a Jest config writes them.

use crate::{
    config::ProjectConfig,
    names::{self, VIRTUAL_ROOT},
};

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

/// Patterns for file paths. As in Jest, they see a file's absolute path, so `/node_modules/`
/// matches the name `node_modules/a.js`.
#[derive(Clone, Debug, Default)]
pub struct PathPatterns {
    patterns: Vec<Pattern>,
    /// The absolute path that names are relative to.
    root: String,
}

impl PathPatterns {
    /// The patterns see the real path, or a path under the virtual root where there is none.
    pub fn in_project(patterns: &[String], config: &ProjectConfig) -> Result<Self, PatternError> {
        let root = config.machine.root.as_deref().unwrap_or(VIRTUAL_ROOT);
        Self::under(root, patterns, &config.root_dir)
    }

    /// The patterns see a path under the virtual root.
    pub fn new(patterns: &[String], root_dir: &str) -> Result<Self, PatternError> {
        Self::under(VIRTUAL_ROOT, patterns, root_dir)
    }

    /// `root` is an absolute path, and `root_dir` the name of the folder that `<rootDir>` means.
    pub fn under(root: &str, patterns: &[String], root_dir: &str) -> Result<Self, PatternError> {
        let folder = escape(names::absolute(root, root_dir).trim_end_matches('/'));
        let compile = |pattern: &String| {
            Pattern::new(&pattern.replace(ROOT_DIR, &folder))
                .map_err(|error| PatternError { pattern: pattern.clone(), ..error })
        };
        let patterns = patterns.iter().map(compile).collect::<Result<_, _>>()?;
        Ok(Self { patterns, root: root.into() })
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether any of the patterns matches. A folder's name may end with a slash.
    pub fn is_match(&self, name: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        let mut path = names::absolute(&self.root, name);
        if name.ends_with('/') {
            path.push('/');
        }
        self.patterns.iter().any(|pattern| pattern.is_match(&path))
    }
}

/// Puts the groups of a match in place of `$0` to `$9`.
pub fn fill_groups(target: &str, groups: &[Option<&str>]) -> String {
    let mut parts = target.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.bytes().next().filter(u8::is_ascii_digit) {
            Some(digit) => {
                let group = groups.get(usize::from(digit - b'0')).copied().flatten();
                filled.extend([group.unwrap_or_default(), &part[1..]]);
            }
            None => filled.extend(["$", part]),
        }
    }
    filled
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

    #[test]
    fn patterns_see_the_folders_above_the_root() {
        let sources = ["/mobile/src/".into(), "/project/".into(), "<rootDir>/out/".into()];
        let patterns = PathPatterns::under("/home/mobile", &sources, "").unwrap();
        assert!(patterns.is_match("src/a.js"));
        assert!(patterns.is_match("out/"));
        assert!(!patterns.is_match("lib/a.js"));
        assert!(!patterns.is_match("../src/a.js"));
    }
}
