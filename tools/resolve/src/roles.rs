//! What a module's own name and code say of its role. An entry that reaches it overrules that.

use argus_core::{
    config::ProjectConfig, glob::Globs, names, pattern::Pattern, program::Role, selection::Tests,
};
use argus_transform::Imports;

use crate::{
    error::ResolveError,
    framework,
    tree::{SourceTree, path_of},
};

/// Folders that hold the helpers of tests. An app may have a feature of the same name, so these
/// count only at the top of a package or of its `src`.
const HELPER_FOLDERS: [&str; 11] = [
    ".jest",
    ".rnstorybook",
    ".storybook",
    "e2e",
    "fixtures",
    "jest",
    "mocks",
    "spec",
    "test",
    "testing",
    "tests",
];

/// Names that mean a helper at any depth: `__fixtures__/`, `test-utils.tsx`, `cart.stories.tsx`.
const HELPER_NAME: &str = concat!(
    r"(^|/)__(tests?|fixtures|stubs|helpers|utils|test-?utils)__/",
    r"|(^|[/._-])(test|testing|jest)[._-]?(util|helper|setup)",
    r"|\.(mocks?|fixtures?|stories)\.",
);

/// A module that imports one of these, or a file of one, is a helper wherever it is.
const TEST_LIBRARIES: [&str; 6] =
    ["@jest/globals", "@testing-library", "msw", "nock", "react-test-renderer", "vitest"];

pub(crate) struct Roles {
    harness: Vec<String>,
    declared: Globs,
    tests: Tests,
    helper_name: Pattern,
}

impl Roles {
    /// `harness` holds the setup files and the serializers.
    pub(crate) fn new(config: &ProjectConfig, harness: Vec<String>) -> Result<Self, ResolveError> {
        let root_dir = &config.root_dir;
        Ok(Self {
            harness,
            declared: Globs::new(&config.roles.tooling, root_dir)?,
            tests: Tests::new(config)?,
            helper_name: Pattern::with_flags(HELPER_NAME, "i")?,
        })
    }

    pub(crate) fn of(&self, tree: &dyn SourceTree, name: &str, imports: &Imports) -> Role {
        let is_tooling = framework::path_of(name).is_some()
            || self.harness.iter().any(|file| file == name)
            || self.declared.is_match(name);
        if is_tooling {
            Role::Tooling
        } else if name.split('/').any(|segment| segment == "__mocks__")
            && !self.tests.includes(name)
        {
            Role::Mock
        } else if !names::is_first_party(name) {
            Role::ByImporter
        } else if self.tests.includes(name) {
            Role::Tooling
        } else if self.helper_name.is_match(name)
            || is_in_helper_folder(tree, name)
            || imports_test_library(imports)
        {
            Role::ByImporter
        } else {
            Role::App
        }
    }
}

fn is_in_helper_folder(tree: &dyn SourceTree, name: &str) -> bool {
    let mut folder = names::parent(name);
    while !folder.is_empty() {
        let (above, own_name) = folder.rsplit_once('/').unwrap_or(("", folder));
        let package = above.strip_suffix("src").unwrap_or(above);
        let is_package =
            || package.is_empty() || tree.entry(&path_of(tree, package), "package.json").is_some();
        if HELPER_FOLDERS.contains(&own_name) && is_package() {
            return true;
        }
        folder = above;
    }
    false
}

pub(crate) fn is_test_library(specifier: &str) -> bool {
    TEST_LIBRARIES.iter().any(|library| {
        specifier.strip_prefix(library).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    })
}

fn imports_test_library(imports: &Imports) -> bool {
    // The app may load a mock server on some condition, and is the app all the same.
    imports.requests.iter().any(|request| !request.deferred && is_test_library(&request.specifier))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::disk_tree::{DiskTree, Observations};

    fn role_of(name: &str) -> Role {
        let mut config = ProjectConfig::default();
        config.roles.tooling = vec!["scripts/**".into()];
        let empty = tempfile::tempdir().unwrap();
        let tree = DiskTree::open(empty.path(), Observations::default()).unwrap();
        Roles::new(&config, vec!["boot.js".into()]).unwrap().of(&tree, name, &Imports::default())
    }

    #[test]
    fn a_name_gives_the_role() {
        for name in ["a.test.ts", "boot.js", "scripts/seed.js"] {
            assert_eq!(role_of(name), Role::Tooling, "{name}");
        }
        assert_eq!(role_of("src/__mocks__/a.js"), Role::Mock);
        let helpers = [
            "test/render.tsx",
            "src/lib/test-utils.tsx",
            "src/testUtils/render.tsx",
            "app/test_helper.ts",
            "src/cart.stories.tsx",
            "node_modules/uuid/index.js",
        ];
        for name in helpers {
            assert_eq!(role_of(name), Role::ByImporter, "{name}");
        }
        for name in
            ["src/size.js", "src/latestUtils.ts", "src/exams/test/Page.tsx", "src/support/a.ts"]
        {
            assert_eq!(role_of(name), Role::App, "{name}");
        }
    }
}
