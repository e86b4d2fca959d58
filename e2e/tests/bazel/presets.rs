//! The rules' `preset` attribute says what the real presets say.

use std::fs;

use argus_e2e::{Project, repository};
use serde_json::{Value, json};

const OLD_RELEASE: &str = r#"{"dependencies":
    {"jest": "29.7.0", "react": "19.1.0", "react-native": "0.81.5", "@react-native/babel-preset": "0.81.5"}}"#;

/// The paths of the values in `ours` that `real` does not have.
fn differences(ours: &Value, real: &Value, path: &str) -> Vec<String> {
    match ours.as_object() {
        Some(fields) => (fields.iter())
            .flat_map(|(key, value)| differences(value, &real[key], &format!("{path}.{key}")))
            .collect(),
        None if ours == real => Vec::new(),
        None => vec![format!("{path}: {ours} is not {real}")],
    }
}

fn compare(project: &Project, preset: &str, file: &str) -> Vec<String> {
    project.write("jest.config.js", format!("module.exports = {};", json!({ "preset": preset })));
    project.write(
        "babel.config.js",
        "module.exports = { presets: ['module:@react-native/babel-preset'] };",
    );
    // The rules name a package's file as an import does, since they cannot know where it is.
    let shown =
        project.argus(&["--showConfig"]).exits(0).stdout.replace("<rootDir>/node_modules/", "");
    let mut real: Value = serde_json::from_str(&shown).unwrap();
    // This mapping only makes sure that there is one copy of the package.
    let mapper = real["resolve"]["moduleNameMapper"].as_array_mut().unwrap();
    mapper.retain(|mapping| mapping["pattern"] != "^react-native($|/.*)");
    let ours = fs::read_to_string(repository().join("rules/presets").join(file)).unwrap();
    differences(&serde_json::from_str(&ours).unwrap(), &real, "")
}

#[test]
fn the_preset_in_its_own_package() {
    let project = Project::fixture("react-native-app").with_packages();
    // The Babel preset of React Native 0.89 defines fields, and that of 0.85 assigns them.
    assert_eq!(
        compare(&project, "@react-native/jest-preset", "react-native-jest-preset.json"),
        [".transform.syntax.assignClassFields: true is not false"]
    );
}

#[test]
fn the_preset_inside_react_native() {
    let project = Project::with_files(&[("package.json", OLD_RELEASE)]).with_packages();
    assert_eq!(compare(&project, "react-native", "react-native.json"), [""; 0]);
}
