//! Babel's work is kept by file, and only for as long as all that a plugin looked at stays the same.

use argus_e2e::{
    Project, Run,
    bazel::{Bazel, Server, use_built_tools},
};

const CONFIG: &str = "const fs = require('fs');
const StringLiteral = ({ node }, { filename }) => {
  if (node.value === 'process') node.value = `${process.pid}`;
  if (node.value !== 'brand') return;
  node.value = fs.existsSync(filename + '.txt') ? fs.readFileSync(filename + '.txt', 'utf8') : 'none';
};
module.exports = { plugins: [() => ({ visitor: { StringLiteral } })] };";

#[test]
fn a_plugin_sees_the_sources_and_its_process_is_kept() {
    let project = Project::with_files(&[
        ("package.json", r#"{"devDependencies": {"@babel/core": "7.28.4"}}"#),
        (".gitignore", "node_modules\ntools.tar\n"),
        ("babel.config.js", CONFIG),
        ("a.js", "module.exports = 'brand';"),
        ("b.js", "module.exports = 'process';"),
        ("a.test.js", "test(`${require('./a')} in ${require('./b')}.`, () => {});"),
    ]);
    let install = ["install", "--prefer-offline", "--no-audit", "--ignore-scripts"];
    Run::of(project.command("npm").args(install)).exits(0);
    project.argus(&["init", "--bazel"]).exits(0);
    use_built_tools(&project);
    let server = Server::start(Bazel::newest(), project.root());
    let title = || {
        server.test(&["//..."]).exits(0);
        let xml = server.read("testlogs/hermes_tests/a.test.js/test.xml");
        xml.split("<testcase name=\"").nth(1).unwrap().split('.').next().unwrap().to_owned()
    };
    let first = title();
    assert!(first.starts_with("none in "), "{first}");

    project.write("b.js", "module.exports = 'process'; // Edited.");
    assert_eq!(title(), first);
    for brand in ["one", "other"] {
        project.write("a.js.txt", brand);
        assert!(title().starts_with(brand));
    }
}
