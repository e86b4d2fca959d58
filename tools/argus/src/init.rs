//! `argus init`: sets a project up without changing anything that it already has.

use std::{fs, path::Path};

use argus_config::Workspace;
use argus_core::options::Limits;
use argus_files::{read_bytes, write_atomic};

use crate::{
    error::Error,
    json_text::{Fields, JsonText, fields_of},
    output::say,
};

const CONFIG_FILE: &str = "argus.config.json";
const TYPES_FILE: &str = "argus-env.d.ts";
const TYPES: &str = include_str!("../assets/globals.d.ts");
const FIRST_TEST: &str = "\
test('runs on Hermes', () => {
  expect(globalThis).toHaveProperty('HermesInternal');
});
";

pub(crate) fn init(workspace: &Workspace) -> Result<(), Error> {
    let root = &workspace.root;
    let manifest_path = root.join("package.json");
    let manifest = match read_bytes(&manifest_path) {
        Err(error) if error.is_not_found() => "{\n  \"private\": true\n}\n".to_owned(),
        bytes => String::from_utf8_lossy(&bytes?).into_owned(),
    };
    let fields = fields_of(&manifest)
        .ok_or_else(|| Error::Usage(format!("{} is not a JSON object", manifest_path.display())))?;
    if let Some(config) = existing_config(root, &fields) {
        return Err(Error::Usage(format!("Argus is already set up, in {config}; nothing changed")));
    }

    let config = format!("{{\n  \"memoryLimit\": {}\n}}\n", Limits::DEFAULT_MEMORY_MIB);
    let mut files = vec![(CONFIG_FILE, config.as_str())];
    let is_typed = root.join("tsconfig.json").exists();
    if is_typed && !root.ancestors().any(|up| up.join("node_modules/@types/jest").exists()) {
        files.push((TYPES_FILE, TYPES));
    }
    let mut has_tests = false;
    for project in &workspace.projects {
        has_tests |= !argus_config::discover(root, &project.config)?.tests.is_empty();
    }
    if !has_tests {
        files.push((if is_typed { "hermes.test.ts" } else { "hermes.test.js" }, FIRST_TEST));
    }
    if let Some((name, _)) =
        files.iter().find(|(name, _)| root.join(name).symlink_metadata().is_ok())
    {
        return Err(Error::Usage(format!("{name} already exists; nothing changed")));
    }

    for (name, text) in files {
        write_atomic(&root.join(name), text)?;
        say(format!("Wrote {name}"));
    }
    if let Some((script, edited)) = with_script(&manifest) {
        write_atomic(&manifest_path, edited)?;
        say(format!("Added the script `{script}` to package.json"));
    }
    say("\nRun the tests with `argus`, or see how Hermes changes them with `argus compare`.");
    Ok(())
}

fn existing_config(root: &Path, manifest: &Fields) -> Option<String> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let file = names.find(|name| name.starts_with("argus.config."));
    file.or_else(|| manifest.contains_key("argus").then(|| "package.json".to_owned()))
}

/// Inserts a script that runs Argus and keeps every other byte. `None` if both names are taken.
fn with_script(manifest: &str) -> Option<(&'static str, String)> {
    let document = JsonText(manifest);
    let Some(scripts) = fields_of(manifest)?.remove("scripts") else {
        let lines = ["\"scripts\": {", "\t\"test\": \"argus\"", "}"].map(String::from);
        return Some(("test", document.append(document.root(), 0, &lines)));
    };
    let taken = fields_of(scripts.get())?;
    let name = ["test", "test:hermes"].into_iter().find(|name| !taken.contains_key(*name))?;
    Some((name, document.append(scripts.get(), 1, &[format!("\"{name}\": \"argus\"")])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_added_in_the_style_of_the_file() {
        let before = "\u{feff}{\r\n\t\"files\": [1.0],\r\n\t\"scripts\": {\r\n\t\t\"test\": \"jest\"\r\n\t}\r\n}";
        let after = before.replace("\"jest\"", "\"jest\",\r\n\t\t\"test:hermes\": \"argus\"");
        assert_eq!(with_script(before), Some(("test:hermes", after.clone())));
        assert_eq!(with_script(&after), None);
    }

    #[test]
    fn scripts_are_added_when_there_are_none() {
        let expected = "{\n  \"scripts\": {\n    \"test\": \"argus\"\n  }\n}\n";
        for before in ["{}\n", "{\n  \"scripts\": {}\n}\n"] {
            assert_eq!(with_script(before), Some(("test", expected.to_owned())));
        }
    }
}
