//! Globs with micromatch's syntax and Jest's rules for a list of them.

mod translate;

use crate::{
    config::ProjectConfig,
    names,
    pattern::{self, Pattern, PatternError, ROOT_DIR},
};

/// A glob that starts with `**` matches anywhere; any other is relative to the project's folder.
/// The last glob that matches a name decides, and one that starts with `!` excludes.
#[derive(Clone, Debug, Default)]
pub struct Globs(Vec<Glob>);

impl Globs {
    pub fn new(globs: &[String], root_dir: &str) -> Result<Self, PatternError> {
        globs.iter().map(|glob| Glob::new(glob, root_dir)).collect::<Result<_, _>>().map(Self)
    }

    /// The project's `testMatch`. Jest gives it absolute paths, so a glob that starts with `**` also
    /// sees the folders above the root.
    pub fn of_tests(config: &ProjectConfig) -> Result<Self, PatternError> {
        let mut globs = Self::new(&config.discovery.test_match, &config.root_dir)?;
        for glob in &mut globs.0 {
            if let Subject::Anywhere { root } = &mut glob.subject {
                root.clone_from(&config.machine.root);
            }
        }
        Ok(globs)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// An empty list matches nothing; a list of exclusions matches all that it does not exclude.
    pub fn is_match(&self, name: &str) -> bool {
        let verdict = self.0.iter().rev().find_map(|glob| glob.verdict(name));
        verdict.unwrap_or_else(|| {
            !self.is_empty() && self.0.iter().all(|glob| glob.effect != Effect::Include)
        })
    }
}

/// A glob that matches `text` and nothing else.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if r"\*?+@!|()[]{},".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effect {
    Include,
    Exclude,
    /// Jest takes a glob that starts with `!(` to exclude what it does not match.
    ExcludeOthers,
}

/// What a glob's pattern is matched against.
#[derive(Clone, Debug)]
enum Subject {
    Name,
    /// The last segment alone.
    FileName,
    /// The whole path if the root is known, or else the name.
    Anywhere {
        root: Option<String>,
    },
}

#[derive(Clone, Debug)]
struct Glob {
    effect: Effect,
    pattern: Pattern,
    subject: Subject,
    /// A match holds one text of each list. Searching for them is far cheaper than the pattern.
    required: Vec<Vec<String>>,
}

impl Glob {
    fn new(source: &str, root_dir: &str) -> Result<Self, PatternError> {
        let (effect, glob) = match source.strip_prefix('!') {
            Some(rest) if rest.starts_with('(') => (Effect::ExcludeOthers, source),
            Some(rest) => (Effect::Exclude, rest),
            None => (Effect::Include, source),
        };
        let file_name =
            glob.strip_prefix("**/").filter(|rest| !rest.contains('/') && !rest.contains("**"));
        let (subject, (folder, rest)) = match file_name {
            Some(file_name) => (Subject::FileName, (String::new(), file_name)),
            None if glob.starts_with("**") => {
                (Subject::Anywhere { root: None }, (String::new(), glob))
            }
            None => (Subject::Name, anchor(glob, root_dir)),
        };
        let translation = translate::translate(rest);
        let expression = format!("^{}(?:{})$", pattern::escape(&folder), translation.expression);
        let pattern = Pattern::with_flags(&expression, "s")
            .map_err(|error| PatternError { pattern: source.into(), ..error })?;
        Ok(Self { effect, pattern, subject, required: translation.required })
    }

    fn verdict(&self, name: &str) -> Option<bool> {
        let subject = match &self.subject {
            Subject::FileName => name.rsplit('/').next().unwrap_or(name),
            Subject::Anywhere { root: Some(root) } => &names::join(root, name),
            Subject::Anywhere { root: None } | Subject::Name => name,
        };
        let holds_one = |texts: &Vec<String>| texts.iter().any(|text| subject.contains(text));
        let matches = self.required.iter().all(holds_one) && self.pattern.is_match(subject);
        match (self.effect, matches) {
            (Effect::Include, true) => Some(true),
            (Effect::Exclude, true) | (Effect::ExcludeOthers, false) => Some(false),
            _ => None,
        }
    }
}

/// Splits a glob into the literal folder that it starts from, with its slash, and the rest.
fn anchor<'a>(glob: &'a str, root_dir: &str) -> (String, &'a str) {
    let mut rest = glob.strip_prefix(ROOT_DIR).map_or(glob, |rest| rest.trim_start_matches('/'));
    let mut folder = names::join("", root_dir);
    while let Some((step @ ("." | ".."), tail)) = rest.split_once('/') {
        folder = names::join(&folder, step);
        rest = tail;
    }
    if !folder.is_empty() {
        folder.push('/');
    }
    (folder, rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(globs: &[&str], root_dir: &str, name: &str) -> bool {
        let globs: Vec<String> = globs.iter().map(|&glob| glob.into()).collect();
        Globs::new(&globs, root_dir).unwrap().is_match(name)
    }

    #[test]
    fn follows_micromatch() {
        let table: &[(&str, &[&str], &[&str])] = &[
            (
                "**/?(*.)+(spec|test).[jt]s?(x)",
                &["test.js", "a/b.spec.tsx", ".hidden/a.test.ts", "../up/a.test.js"],
                &["contest.js", "a.test.json", "a.test.js/b"],
            ),
            (
                "**/__tests__/**/*.js",
                &["__tests__/a.js", "a/__tests__/b/c.js"],
                &["a__tests__/b.js"],
            ),
            (
                "src/**/*.(test|spec).ts",
                &["src/a.test.ts", "src/a/b.spec.ts"],
                &["a/src/b.test.ts"],
            ),
            ("src/*.{js,{c,m}ts}", &["src/a.js", "src/é.mts"], &["src/a.ts", "src/a/b.js"]),
            ("**/*.ts(x)?", &["a.ts", "a.tsx"], &["a.tsxy"]),
            ("**/!(*.d).ts", &["a.ts", "a.dd.ts"], &["a/b.d.ts"]),
            ("src/!(gen)/**", &["src/app/a.js"], &["src/gen/a.js"]),
            ("app/[id].js", &["app/[id].js", "app/i.js"], &["app/x.js"]),
            ("v{1..3}/[^a-c]?.js", &["v2/dx.js"], &["v4/dx.js", "v2/ax.js", "v2/d/.js"]),
            ("a/{b}/c(.js", &["a/{b}/c(.js"], &["a/b/c.js"]),
            ("{**/a,b/**}", &["x/y/a", "a", "b/c/d"], &["xa"]),
            (r"\(tabs\)/a+b.js", &["(tabs)/a+b.js"], &["tabs/aab.js"]),
        ];
        for (glob, accepted, refused) in table {
            for name in *accepted {
                assert!(matches(&[glob], "", name), "{glob} must match {name}");
            }
            for name in *refused {
                assert!(!matches(&[glob], "", name), "{glob} must not match {name}");
            }
        }
    }

    #[test]
    fn the_project_folder_is_literal() {
        assert!(matches(&["<rootDir>/*.js"], "a [b] (c)", "a [b] (c)/x.js"));
        assert!(!matches(&["<rootDir>/*.js"], "a [b] (c)", "a b c/x.js"));
        assert!(matches(&["<rootDir>/../lib/*.js"], "apps/a", "apps/lib/x.js"));
        assert!(matches(&[&escape("a [b] {c,d}!(e).js")], "", "a [b] {c,d}!(e).js"));
    }

    #[test]
    fn the_last_match_decides() {
        assert!(!matches(&["**/*.js", "!**/gen/**"], "", "gen/a.js"));
        assert!(matches(&["!**/gen/**", "**/*.js"], "", "gen/a.js"));
        assert!(matches(&["!**/gen/**"], "", "src/a.js"));
        assert!(!matches(&[], "", "src/a.js"));
    }
}
