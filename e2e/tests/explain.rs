//! `--explain` names what made each file run.

use argus_e2e::{Project, Run, binary, vms};

use crate::babel::with_tools;

#[test]
fn it_names_the_input_that_changed_and_never_a_value() {
    let test = "test('t', () => {
        const text = require('fs').readFileSync(__dirname + '/data.txt', 'utf8');
        expect(require('./rate')() + text + process.env.REGION).toBeTruthy();
    });";
    for vm in vms() {
        let project = Project::with_files(&[
            ("a.test.js", test),
            ("rate.js", "module.exports = () => 1;"),
            ("data.txt", "a"),
        ]);
        let explain = |region: &str, flags: &[&str]| {
            let mut argus = project.command(binary("argus"));
            Run::of(
                argus
                    .env("REGION", region)
                    .arg("--hermes")
                    .arg(&vm.path)
                    .arg("--explain")
                    .args(flags),
            )
        };
        explain("north", &[]).exits(0).says("no earlier run").says("selected: no filter");
        explain("north", &["a.te", "b.te"]).says("cached: ").says("it matches `a.te`\n");
        project.edit("rate.js", "1", "2");
        explain("north", &[]).says("ran: code that it ran in rate.js changed\n");
        project.write("data.txt", "b");
        explain("north", &["--findRelatedTests", "rate.js"])
            .says("data.txt, which changed")
            .says("it depends on rate.js");
        explain("south", &[])
            .says("ran: the variable REGION changed\n")
            .never_says("south")
            .never_says("north");
        explain("south", &["--rerun"]).says("takes no cached result");
        explain("south", &["--coverage"])
            .exits(0)
            .says("ran: no run with these options is on record");
        explain("south", &["--rerun"]).says("ran: this run takes no cached result\n");
        explain("south", &["--timeout=99999"]).says("ran: no run with these options is on record");
        explain("south", &[]).says("cached: ");
        project.edit("rate.js", "2", "3");
        explain("south", &[]).says("ran: code that it ran in rate.js changed\n");
        project.write("package.json", r#"{"jest": {"globals": {"A": 1}}}"#);
        explain("south", &["--timeout=99999"]).says("no run with this config and VM is on record");
        project.edit("a.test.js", "Truthy", "Falsy");
        explain("south", &[]).exits(1);
        explain("south", &["--onlyFailures"])
            .says("it did not pass last time")
            .says("it failed last time");
    }
}

#[test]
fn it_names_what_went_to_babel_and_why_that_starts_afresh() {
    let plugin = "const mode = process.env.MODE; module.exports = () => ({ visitor: { TemplateLiteral() {} } });";
    let project = with_tools(&[
        ("babel.config.js", "module.exports = { plugins: ['./plugin.js'] };"),
        ("plugin.js", plugin),
        ("a.test.js", "test('t', () => { require('./plain'); require('./special'); });"),
        ("plain.js", ""),
        ("special.js", "module.exports = `a`;"),
    ]);
    project.unshare_packages();
    let explain =
        |mode: &str| Run::of(project.command(binary("argus")).env("MODE", mode).arg("--explain"));
    explain("quiet")
        .exits(0)
        .says("compiled in Node, for ./plugin.js: special.js\n")
        .never_says("afresh");
    explain("loud").exits(0).says("start afresh: the variable MODE changed").never_says("loud");
}

#[test]
fn it_blames_no_edit_for_what_the_babel_flag_recompiles() {
    let config = "module.exports = { plugins: ['@babel/plugin-transform-modules-commonjs'] };";
    let project = with_tools(&[
        ("babel.config.js", config),
        ("a.test.js", "import { rate } from './rate'; test('t', () => expect(rate).toBe(1));"),
        ("rate.js", "export const rate = 1;"),
    ]);
    project.unshare_packages();
    let explain =
        |flags: &[&str]| Run::of(project.command(binary("argus")).arg("--explain").args(flags));
    explain(&[]).exits(0);
    explain(&["--babel"])
        .exits(0)
        .says("ran: no run with these options is on record")
        .never_says("changed");
    explain(&[]).exits(0).says("cached: ");
    explain(&["--babel"]).exits(0).says("cached: ");
    project.edit("a.test.js", "'t'", "'u'");
    explain(&[]).exits(0).says("a.test.js changed").never_says("rate.js changed");
}

#[test]
fn it_names_an_edit_after_many_other_options() {
    let project = Project::with_files(&[("a.test.js", "test('t', () => {});")]);
    project.argus(&[]).exits(0);
    for timeout in 90_000..90_005 {
        project.argus(&[&format!("--timeout={timeout}")]).exits(0);
    }
    project.edit("a.test.js", "'t'", "'u'");
    project.argus(&["--explain"]).exits(0).says("a.test.js changed");
}
