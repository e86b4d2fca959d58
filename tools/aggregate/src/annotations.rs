//! Workflow commands that make GitHub Actions show each failure at its line.

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use argus_core::{
    names,
    result::{Failure, FileResult, StackFrame},
};

use crate::{
    Annotations,
    terminal::{failure, file::notes},
    text,
};

pub(crate) struct Annotator {
    /// The run's root as a name within the repository, which is how GitHub knows files.
    root: String,
}

impl Annotator {
    pub(crate) fn new(choice: Annotations, root: &Path) -> Option<Self> {
        let on_github = std::env::var("GITHUB_ACTIONS").is_ok_and(|value| value == "true");
        let wanted = choice == Annotations::Github || (choice == Annotations::Auto && on_github);
        wanted.then(|| {
            let repository = std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
            let within = repository.and_then(|repository| root.strip_prefix(repository).ok());
            Self { root: within.unwrap_or(Path::new("")).to_string_lossy().into_owned() }
        })
    }

    pub(crate) fn commands(&self, file: &FileResult) -> String {
        let mut out = String::new();
        for test in &file.tests {
            let title = failure::test_title(test);
            for failure in &test.failures {
                out += &self.command("error", &title, failure, file);
            }
            if test.is_flaky() {
                let title = format!("Flaky: {title}");
                out += &self.command("warning", &title, &test.retried_failures[0], file);
            }
        }
        for error in &file.errors {
            out += &self.command("error", failure::file_error_title(file), error, file);
        }
        let notes = notes(file);
        if !notes.is_empty() {
            let title = if file.flaky.is_some() { "Flaky" } else { "Replay" };
            out += &self.command("warning", title, &Failure::from_message(notes.join("\n")), file);
        }
        out
    }

    fn command(&self, level: &str, title: &str, failure: &Failure, file: &FileResult) -> String {
        let mut places = failure.stack.iter().filter_map(StackFrame::location);
        let in_stack = places.find(|place| names::is_first_party(&place.path));
        let location = failure.excerpt.as_ref().map(|excerpt| &excerpt.location).or(in_stack);
        let path = names::join(&self.root, location.map_or(&file.path, |location| &location.path));
        let mut out = format!("::{level} file={}", property(&text::one_line(&path)));
        if let Some(location) = location {
            let _ = write!(out, ",line={},col={}", location.line, location.column);
        }
        let _ = writeln!(out, ",title={}::{}", property(title), data(&failure::compact(failure)));
        out
    }
}

fn data(text: &str) -> String {
    text::without_ci_commands(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use argus_core::result::Outcome;
    use proptest::prelude::*;

    use super::*;
    use crate::samples::{failed_test, file, hostile_text, seeded};

    fn annotate(title: &str, message: &str) -> String {
        let result = file("cart.test.ts", Outcome::Failed, vec![failed_test(title, message)]);
        Annotator { root: "apps/shop".into() }.commands(&result)
    }

    #[test]
    fn points_at_the_line_within_the_repository() {
        assert_eq!(
            annotate("a, b: c", "\x1b[31m100%\x1b[39m\nwrong"),
            "::error file=apps/shop/cart.test.ts,line=10,col=3,title=cart › a%2C b%3A c\
             ::100%25%0Awrong%0A    at cart.test.ts:10:3\n"
        );
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_failure_is_one_command_with_four_properties(
            title in hostile_text(),
            message in hostile_text(),
        ) {
            let command = annotate(&title, &message);
            prop_assert_eq!(command.split_terminator(['\n', '\r']).count(), 1);
            let (properties, _) = command[2..].split_once("::").unwrap();
            prop_assert_eq!(properties.split(',').count(), 4);
        }
    }
}
