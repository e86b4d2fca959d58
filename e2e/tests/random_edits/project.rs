//! A small project with every kind of input, and the edits that can be made to it.
//!
//! Each test passes whatever it finds, and puts that in its title. So every result is cached, and
//! a stale one shows as a wrong title.

use std::{collections::BTreeMap, fs, os::unix::fs::symlink, path::PathBuf};

use argus_e2e::Project;

/// The name of each test file, and the expression whose value it reports.
pub(super) const PROBES: &[(&str, &str)] = &[
    ("source", "require('./src/outer')"),
    ("first_function", "require('./src/pair').first()"),
    ("second_function", "require('./src/pair').second()"),
    ("shadow", "require('./src/thing')"),
    ("link", "require('./current')"),
    ("above", "require('../shared')"),
    ("tsconfig", "require('aliased')"),
    ("main", "require('./lib')"),
    ("package", "require('outer')"),
    ("optional", "require('optional')"),
    ("mock", "(jest.mock('./src/service'), require('./src/service'))"),
    ("package_mock", "require('mockable')"),
    ("computed", "require(['.', 'locales', 'en'].join('/'))"),
    ("resolved", "require.resolve('./src/named').split('src').pop()"),
    ("fixture", "require('fs').readFileSync(__dirname + '/.fixtures/user.csv', 'utf8')"),
    ("listing", "require('fs').readdirSync(__dirname + '/samples').join('+')"),
    ("variables", "process.env.FROM_FILE + '+' + process.env.FROM_SHELL"),
    ("config", "SETTING + '+' + globalThis.fromSetup"),
    ("transformer", "require('./note.txt')"),
    ("resolver", "require('routed')"),
];

const CONFIG: &str = r"
    const fromFile = require('fs').readFileSync(__dirname + '/.env', 'utf8');
    if (!Object.hasOwn(process.env, 'FROM_FILE')) process.env.FROM_FILE = fromFile;
    module.exports = {
        globals: { SETTING: require('../settings') },
        setupFiles: ['./setup.js'],
        resolver: './tools/resolver.js',
        transform: { '\\.txt$': './tools/transformer.js' },
    };";
const RESOLVER: &str = "
    const route = require('fs').readFileSync(__dirname + '/route', 'utf8');
    module.exports = (request, options) =>
        options.defaultResolver(request === 'routed' ? route : request, options);";
const TRANSFORMER: &str = "exports.process = (text) => {
    const banner = require('fs').readFileSync(__dirname + '/banner', 'utf8');
    return { code: `module.exports = '${banner}+${text}';` };
};";

const FIXED_FILES: &[(&str, &str)] = &[
    ("../.gitignore", "node_modules\n/cache*\n"),
    ("jest.config.js", CONFIG),
    ("tools/resolver.js", RESOLVER),
    ("tools/transformer.js", TRANSFORMER),
    ("tsconfig.json", r#"{"extends": "../tsconfig.base.json"}"#),
    ("src/outer.js", "module.exports = require('./inner');"),
    ("src/service.js", "module.exports = 'real';"),
    ("src/named/index.js", ""),
    ("lib/a.js", "module.exports = 'a';"),
    ("lib/b.js", "module.exports = 'b';"),
    ("samples/first", ""),
    ("node_modules/outer/index.js", "module.exports = require('inner');"),
    ("node_modules/mockable/index.js", "module.exports = 'real';"),
];

/// In a text, `#` stands for a number that no earlier edit has used.
#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    Write(&'static str, &'static str),
    /// Creates the file, or deletes it along with the folders that it leaves empty.
    Toggle(&'static str, &'static str),
    /// Gives the file the text that it does not have.
    Swap(&'static str, [&'static str; 2]),
    Repoint(&'static str, [&'static str; 2]),
    /// Sets or unsets a variable of the shell.
    Variable(&'static str),
}

const MODULE: &str = "module.exports = #;";

pub(super) const EDITS: &[Edit] = &[
    Edit::Write("src/inner.js", MODULE),
    Edit::Write("src/pair.js", "exports.first = () => #; exports.second = () => 0;"),
    Edit::Write("src/pair.js", "exports.first = () => 0; exports.second = () => #;"),
    Edit::Write("src/thing/index.js", MODULE),
    Edit::Toggle("src/thing.js", MODULE),
    Edit::Toggle("src/named.js", MODULE),
    Edit::Write("one/index.js", MODULE),
    Edit::Write("../two/index.js", MODULE),
    Edit::Repoint("current", ["one", "../two"]),
    Edit::Write("../shared.js", MODULE),
    Edit::Swap(
        "../tsconfig.base.json",
        [
            r#"{"compilerOptions": {"paths": {"aliased": ["./project/lib/a.js"]}}}"#,
            r#"{"compilerOptions": {"paths": {"aliased": ["./project/lib/b.js"]}}}"#,
        ],
    ),
    Edit::Swap("lib/package.json", [r#"{"main": "a.js"}"#, r#"{"main": "b.js"}"#]),
    Edit::Write("node_modules/inner/index.js", MODULE),
    Edit::Toggle("node_modules/outer/node_modules/inner/index.js", MODULE),
    Edit::Toggle("node_modules/optional/index.js", MODULE),
    Edit::Toggle("src/__mocks__/service.js", MODULE),
    Edit::Toggle("__mocks__/mockable.js", MODULE),
    Edit::Write("locales/en.json", "#"),
    Edit::Toggle("locales/en.js", MODULE),
    Edit::Write(".fixtures/user.csv", "#"),
    Edit::Toggle("samples/more/second", ""),
    Edit::Write(".env", "#"),
    Edit::Variable("FROM_FILE"),
    Edit::Variable("FROM_SHELL"),
    Edit::Write("../settings.js", MODULE),
    Edit::Write("setup.js", "globalThis.fromSetup = #;"),
    Edit::Toggle("note.txt", "#"),
    Edit::Write("tools/banner", "#"),
    Edit::Swap("tools/route", ["./lib/a.js", "./lib/b.js"]),
];

pub(super) struct Subject {
    pub project: Project,
    pub hermes: PathBuf,
    pub variables: BTreeMap<&'static str, String>,
    edits_made: usize,
}

impl Subject {
    pub(super) fn new(hermes: PathBuf) -> Self {
        let project = Project::with_files(FIXED_FILES);
        for (name, expression) in PROBES {
            let source = format!(
                "let value = 'missing'; try {{ value = {expression}; }} catch {{}}\n\
                 test(`<{name}=${{value}}>`, () => {{}});"
            );
            project.write(&format!("{name}.test.js"), source);
        }
        let mut subject = Self { project, hermes, variables: BTreeMap::new(), edits_made: 0 };
        for edit in EDITS.iter().filter(|it| !matches!(it, Edit::Toggle(..) | Edit::Variable(_))) {
            subject.make(*edit);
        }
        subject.make(Edit::Toggle("note.txt", "#"));
        subject
    }

    pub(super) fn make(&mut self, edit: Edit) {
        self.edits_made += 1;
        let number = self.edits_made.to_string();
        let project = &self.project;
        match edit {
            Edit::Toggle(name, _) if project.path(name).exists() => {
                let path = project.path(name);
                fs::remove_file(&path).unwrap();
                path.ancestors().skip(1).try_for_each(fs::remove_dir).unwrap_err();
            }
            Edit::Write(name, text) | Edit::Toggle(name, text) => {
                project.write(name, text.replace('#', &number));
            }
            Edit::Swap(name, [first, second]) => {
                let has_first = fs::read_to_string(project.path(name)).is_ok_and(|it| it == first);
                project.write(name, if has_first { second } else { first });
            }
            Edit::Repoint(name, [first, second]) => {
                let path = project.path(name);
                let has_first = fs::read_link(&path).is_ok_and(|it| it.as_os_str() == first);
                fs::remove_file(&path).ok();
                symlink(if has_first { second } else { first }, path).unwrap();
            }
            Edit::Variable(name) => {
                if self.variables.remove(name).is_none() {
                    self.variables.insert(name, number);
                }
            }
        }
    }
}

impl Edit {
    /// `--onlyChanged` asks git, which sees neither the shell nor the installed packages.
    pub(super) fn is_seen_by_git(self) -> bool {
        match self {
            Self::Variable(_) => false,
            Self::Write(name, _) | Self::Toggle(name, _) => !name.starts_with("node_modules/"),
            Self::Swap(..) | Self::Repoint(..) => true,
        }
    }
}
