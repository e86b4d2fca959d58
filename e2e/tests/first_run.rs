//! A run says each thing once, and warns only of what can be mended.

use argus_e2e::Project;

fn twelve_files(setup: &str) -> Project {
    let config = r#"{"setupFilesAfterEnv": ["./setup.js"]}"#;
    let project = Project::with_files(&[("jest.config.json", config), ("setup.js", setup)]);
    for index in 10..22 {
        project.write(&format!("{index}.test.js"), "test.each([...'abcdefg'])('%s', () => {});");
    }
    project
}

#[test]
fn a_broken_setup_file_is_printed_once_and_machine_reports_keep_each_message() {
    let project = twelve_files("throw new Error('bro' + 'ken');");

    let run = project.argus(&["--json", "--junit", "junit.xml"]);

    run.exits(2).says("One cause failed 12 test files\n   • 10.test.js\n").says("and 2 more");
    assert_eq!(run.stderr.matches("broken").count(), 1, "{}", run.stderr);
    assert_eq!(run.stderr.matches("(the same cause as in 10.test.js)").count(), 11);
    for file in run.json()["testResults"].as_array().unwrap() {
        assert!(file["message"].as_str().unwrap().contains("broken"), "{file}");
    }
    assert!(project.read("junit.xml").matches("broken").count() >= 12);
}

#[test]
fn a_hook_that_fails_every_test_is_printed_once() {
    let project = twelve_files("beforeEach(() => { throw new Error('bro' + 'ken'); });");

    let run = project.argus(&["10", "11"]);

    run.exits(1).says("● b: the same cause as above").says("● a: the same cause as in 10.test.js");
    run.says("and 2 more").says("14 failed");
    assert_eq!(run.output().matches("broken").count(), 1, "{}", run.output());
}

#[test]
fn options_that_only_jest_uses_get_no_warning_and_doctor_names_them() {
    let config = r#"{"watchPlugins": ["typeahead"], "notify": true, "testMatchh": ["a"]}"#;
    let project =
        Project::with_files(&[("jest.config.json", config), ("a.test.js", "test('t', () => {});")]);

    let run = project.argus(&[]);

    run.exits(0);
    assert!(run.stderr.lines().count() == 1 && run.stderr.contains("`testMatchh`"), "{run:?}");
    project.argus(&["doctor"]).says("Options that only Jest uses: notify, watchPlugins");
}
