//! `argus init --vscode`: adds a launch configuration, and keeps the rest of the file as it is.

use std::path::Path;

use argus_files::{read_bytes, write_atomic};
use serde_json::Value;

use crate::{error::Error, json_text::fields_of, output::say};

const FILE: &str = ".vscode/launch.json";
const NAME: &str = "Argus: debug this test file";
const EMPTY: &str = "{\n  \"version\": \"0.2.0\",\n  \"configurations\": []\n}\n";
/// VS Code starts the command in a terminal, and attaches to the port.
const SETTINGS: &str = r#""type": "node",
"request": "launch",
"runtimeExecutable": "npx",
"runtimeArgs": ["argus", "--inspect-brk=9229", "--runTestsByPath", "${file}"],
"attachSimplePort": 9229,
"continueOnAttach": true,
"resolveSourceMapLocations": null,
"console": "integratedTerminal""#;

pub(crate) fn write(root: &Path) -> Result<(), Error> {
    let path = root.join(FILE);
    let unusable = |why: &str| Error::Usage(format!("{FILE} {why}; nothing changed"));
    let text = match read_bytes(&path) {
        Err(error) if error.is_not_found() => EMPTY.to_owned(),
        bytes => String::from_utf8(bytes?).map_err(|_| unusable("is not UTF-8"))?,
    };
    write_atomic(&path, with_configuration(&text).map_err(unusable)?)?;
    say(format!("Added \"{NAME}\" to {FILE}"));
    Ok(())
}

fn with_configuration(text: &str) -> Result<String, &'static str> {
    // Comments and trailing commas become spaces, so offsets stay those of `text`.
    let mut plain = text.to_owned();
    json_strip_comments::strip(&mut plain).map_err(|_| "is not JSON")?;
    let list = fields_of(&plain).ok_or("is not a JSON object")?.remove("configurations");
    let list = list.ok_or("has no `configurations`")?.get();
    let entries: Vec<Value> =
        serde_json::from_str(list).map_err(|_| "has `configurations` that are no list")?;
    if entries.iter().any(|entry| entry["name"] == NAME) {
        return Err("has Argus's configuration already");
    }

    // It goes first, where no comment or comma of an earlier entry is in the way.
    let settings = SETTINGS.replace('\n', "\n      ");
    let end = if entries.is_empty() { "\n  " } else { "," };
    let entry = format!("\n    {{\n      \"name\": \"{NAME}\",\n      {settings}\n    }}{end}");
    let entry = if text.contains("\r\n") { entry.replace('\n', "\r\n") } else { entry };
    let (before, after) = text.split_at(list.as_ptr().addr() - plain.as_ptr().addr() + 1);
    Ok([before, &entry, after].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(text: &str) -> Vec<String> {
        let mut plain = text.trim_start_matches('\u{feff}').to_owned();
        json_strip_comments::strip(&mut plain).unwrap();
        let document: Value = serde_json::from_str(&plain).unwrap();
        let entries = document["configurations"].as_array().unwrap();
        entries.iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
    }

    #[test]
    fn comments_and_other_configurations_stay() {
        let before = "\u{feff}{\r\n// café [\r\n\"configurations\": [ /* mine */ { \"name\": \"App\" }, ],\r\n}";
        let after = with_configuration(before).unwrap();
        assert_eq!(names_in(&after), [NAME, "App"]);
        assert!(
            after.contains("// café [")
                && after.ends_with(" /* mine */ { \"name\": \"App\" }, ],\r\n}")
        );
        assert!(with_configuration(&after).unwrap_err().contains("already"));
    }

    #[test]
    fn a_new_file_has_one_configuration() {
        assert_eq!(names_in(&with_configuration(EMPTY).unwrap()), [NAME]);
    }
}
