//! Node runs again exactly when something that it read has changed.

use std::{fs, os::unix::fs::symlink};

use crate::{Folder, compiled};

const COUNT_RUN: &str = "require('fs').appendFileSync('../runs', 'x');";

fn runs(folder: &Folder) -> usize {
    fs::read(folder.root.join("../runs")).unwrap().len()
}

#[test]
fn an_answer_lasts_until_an_input_changes() {
    let config = format!(
        "{COUNT_RUN}
        const fs = require('fs');
        const optional = (name) => {{ try {{ return require(name) }} catch {{ return 0 }} }};
        module.exports = async () => ({{ testTimeout:
            require('./required.js') + (await import('./imported.mjs')).default +
            Number(fs.readFileSync('read.txt')) + fs.existsSync('flag') + fs.readdirSync('list').length +
            optional('package') + optional('./local/extra') +
            (await import('./optional.mjs').catch(() => ({{ default: 0 }}))).default +
            (await fs.promises.open('opened').then((file) => (file.close(), 1), () => 0)) }})"
    );
    let folder = Folder::with(&[
        ("jest.config.js", &config),
        ("required.js", "module.exports = 0"),
        ("imported.mjs", "export { default } from './nested.mjs'"),
        ("nested.mjs", "export default 0"),
        ("read.txt", "0"),
        ("list/first", ""),
        ("local/other", ""),
    ]);
    let changes = [
        ("unrelated.js", ""),
        ("required.js", "module.exports = 1"),
        ("nested.mjs", "export default 1"),
        ("read.txt", "1"),
        ("flag", ""),
        ("list/second", ""),
        ("node_modules/package/index.js", "module.exports = 1"),
        ("local/extra.js", "module.exports = 1"),
        ("optional.mjs", "export default 1"),
        ("opened", ""),
    ];
    folder.settle();
    folder.load();
    for (expected, (name, text)) in (1..).zip(changes) {
        folder.write(name, text);
        folder.settle();
        for _ in 0..2 {
            let timeout = folder.config().runtime.test_timeout;
            assert_eq!((timeout, runs(&folder) as u64), (expected, expected), "{name}");
        }
    }
    assert!(folder.load().config_inputs.paths().files.contains(&folder.root.join("nested.mjs")));
}

#[test]
fn a_transformers_identity_changes_with_what_it_read_for_other_files() {
    let transformer = "exports.process = (text, file) => {
        const read = (name) => require('fs').readFileSync(name, 'utf8');
        return { code: `module.exports = '${read(file)}${read('common.txt')}'` };
    }";
    let folder = Folder::with(&[
        ("jest.config.json", r#"{"transform": {"\\.txt$": "./include.js"}}"#),
        ("include.js", transformer),
        ("a.txt", "a"),
        ("common.txt", "common"),
    ]);
    folder.settle();
    let preprocessor = || folder.load().projects.remove(0).preprocessor.unwrap();
    let first = preprocessor();
    let identity = first.identity();
    for name in ["common.txt", "a.txt"] {
        compiled(&*first, name, "");
    }

    folder.write("a.txt", "edited");
    assert_eq!(preprocessor().identity(), identity);
    folder.write("common.txt", "edited");
    assert_ne!(preprocessor().identity(), identity);
    assert_ne!(first.identity(), identity);
}

#[test]
fn a_config_that_does_what_cannot_be_checked_is_evaluated_every_time() {
    for deed in [
        "require('child_process').execSync('true')",
        "require('child_process').spawn('true')",
        "new (require('worker_threads').Worker)('', { eval: true })",
        "require('fs').statfsSync('.')",
        "Date.now()",
        "new Date()",
        "Math.random()",
    ] {
        let folder = Folder::with(&[("jest.config.js", &format!("{COUNT_RUN} {deed}"))]);
        folder.settle();
        folder.load();
        folder.load();
        assert_eq!(runs(&folder), 2, "{deed}");
    }
}

/// `expression` must give 1 before the change and 2 after it, and Node must run once for each.
fn assert_follows(expression: &str, files: &[(&str, &str)], change: impl Fn(&Folder, bool)) {
    let folder = Folder::with(files);
    let config =
        format!("{COUNT_RUN} const fs = require('fs'); exports.testTimeout = {expression}");
    folder.write("jest.config.js", config);
    for expected in [1, 2] {
        change(&folder, expected == 2);
        folder.settle();
        for _ in 0..2 {
            let timeout = folder.config().runtime.test_timeout;
            assert_eq!((timeout, runs(&folder) as u64), (expected, expected), "{expression}");
        }
    }
}

#[test]
fn a_link_that_is_repointed_is_followed_again() {
    let files = [
        ("one/index.js", "module.exports = 1"),
        ("two/index.js", "module.exports = 2"),
        ("node_modules/other", ""),
    ];
    for (expression, link, inside) in [
        ("require('./link')", "link", ""),
        ("require('./link')", "link.js", "index.js"),
        ("require('linked')", "node_modules/linked", ""),
        ("fs.realpathSync('link').endsWith('two') + 1", "link", ""),
    ] {
        assert_follows(expression, &files, |folder, is_changed| {
            let target = folder.root.join(if is_changed { "two" } else { "one" });
            let target = if inside.is_empty() { target } else { target.join(inside) };
            fs::remove_file(folder.root.join(link)).ok();
            symlink(target, folder.root.join(link)).unwrap();
        });
    }
}

#[test]
fn a_new_file_that_would_be_found_first_is_found() {
    let files = [
        ("value/index.js", "module.exports = 1"),
        ("node_modules/outer/index.js", "module.exports = require('inner')"),
        ("node_modules/inner/index.js", "module.exports = 1"),
        ("tree/branch/leaf/other", ""),
    ];
    let listing = "fs.readdirSync('tree', { recursive: true }).length - 2";
    for (expression, added) in [
        ("require('./value')", "value.js"),
        ("require('outer')", "node_modules/outer/node_modules/inner/index.js"),
        (listing, "tree/branch/leaf/new.js"),
    ] {
        assert_follows(expression, &files, |folder, is_changed| {
            if is_changed {
                folder.write(added, "module.exports = 2");
            }
        });
    }
}

#[test]
fn a_status_is_an_input_as_far_as_it_is_read() {
    assert_follows("fs.statSync('data').size", &[("other", "")], |folder, is_changed| {
        folder.write("data", if is_changed { "ab" } else { "a" });
    });
    let config = format!("{COUNT_RUN} require('fs').statSync('data').isFile()");
    let folder = Folder::with(&[("jest.config.js", &config)]);
    for text in ["a", "ab"] {
        folder.write("data", text);
        folder.settle();
        folder.load();
    }
    assert_eq!(runs(&folder), 1);
}

#[test]
fn the_variables_that_a_config_sets_outlive_node() {
    let folder =
        Folder::with(&[("jest.config.js", &format!("{COUNT_RUN} process.env.TZ = 'UTC'"))]);
    folder.settle();
    for _ in 0..2 {
        assert_eq!(folder.load().settings.env, [("TZ".into(), "UTC".into())].into());
    }
    assert_eq!(runs(&folder), 1);
}

#[test]
fn an_env_file_is_an_input_and_its_variables_reach_the_tests() {
    let folder = Folder::with(&[("jest.config.js", "process.loadEnvFile()")]);
    for value in ["one", "two"] {
        folder.write(".env", format!("SHOP_API={value}"));
        folder.settle();
        assert_eq!(folder.load().settings.env, [("SHOP_API".into(), value.into())].into());
    }
}
