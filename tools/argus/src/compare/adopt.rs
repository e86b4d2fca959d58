//! `compare --adopt`: adds files to `nodeTests`, in the config that the project already has.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use argus_config::project_folder;
use argus_core::{glob, ports::TestFile};
use argus_files::{read_bytes, write_atomic};
use serde_json::Value;

use crate::{
    args::ProjectArgs,
    error::Error,
    json_text::{JsonText, fields_of},
    setup::Setup,
};

const OPTION: &str = "nodeTests";

/// Gives the file that it wrote.
pub(super) fn adopt(
    setup: &Setup,
    args: &ProjectArgs,
    files: &[TestFile],
) -> Result<PathBuf, Error> {
    let projects = &setup.workspace.projects;
    // The list holds for every project, and a glob that starts with `**` means one thing in all.
    let glob_for = |file: &TestFile| {
        let prefix = if projects[file.project].config.root_dir.is_empty() { "" } else { "**/" };
        format!("{prefix}{}", glob::escape(file.name.trim_start_matches("../")))
    };
    let added: Vec<_> = files.iter().map(glob_for).collect::<BTreeSet<_>>().into_iter().collect();
    // A list in Argus's config replaces one in Jest's, so a new list starts with those entries.
    let mut inherited: Vec<_> =
        projects.iter().flat_map(|project| project.config.discovery.node_tests.clone()).collect();
    inherited.dedup();

    let path = config_file(setup, args);
    let text = match read_bytes(&path) {
        Err(error) if error.is_not_found() => "{}\n".to_owned(),
        bytes => String::from_utf8_lossy(&bytes?).into_owned(),
    };
    let key = path.ends_with("package.json").then_some("argus");
    let Some(edited) = with_globs(&text, key, &inherited, &added) else {
        return Err(Error::Usage(format!(
            "{} is not plain JSON, so it is left as it is. Add these to its `{OPTION}`:\n{}",
            setup.name_of(&path),
            list_items(&added, "  ").join("\n")
        )));
    };
    write_atomic(&path, edited)?;
    Ok(path)
}

/// The file that holds Argus's settings, or would.
fn config_file(setup: &Setup, args: &ProjectArgs) -> PathBuf {
    let is_named = |path: &Path, prefix: &str| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix))
    };
    let named =
        args.config.as_ref().map(|config| setup.origin.join(config)).filter(|it| it.exists());
    if let Some(file) = named.as_ref().filter(|file| is_named(file, "argus.")) {
        return file.clone();
    }
    let start = named.or_else(|| args.root_dir.as_ref().map(|folder| setup.origin.join(folder)));
    let start = start.as_ref().unwrap_or(&setup.origin);
    let folder = project_folder(start).unwrap_or(&setup.origin);

    let mut entries =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    if let Some(file) = entries.find(|path| is_named(path, "argus.config.")) {
        return file;
    }
    let manifest = fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    match fields_of(&manifest).and_then(|mut fields| fields.remove("argus")) {
        None => folder.join("argus.config.json"),
        // The key may name a file in place of holding the settings.
        Some(value) => folder.join(serde_json::from_str(value.get()).unwrap_or("package.json")),
    }
}

/// The settings are the whole of `text`, or its member `key`.
fn with_globs(
    text: &str,
    key: Option<&str>,
    inherited: &[String],
    added: &[String],
) -> Option<String> {
    let document = JsonText(text);
    let (settings, depth) = match key {
        Some(key) => (fields_of(text)?.remove(key)?.get(), 1),
        None => (document.root(), 0),
    };
    if let Some(list) = fields_of(settings)?.remove(OPTION) {
        let is_list = list.get().starts_with('[');
        return is_list.then(|| document.append(list.get(), depth + 1, &list_items(added, "")));
    }
    let items = list_items(&[inherited, added].concat(), "\t");
    let lines = [vec![format!("\"{OPTION}\": [")], items, vec!["]".to_owned()]].concat();
    Some(document.append(settings, depth, &lines))
}

fn list_items(globs: &[String], indent: &str) -> Vec<String> {
    let item = |(index, glob): (usize, &String)| {
        let comma = if index + 1 < globs.len() { "," } else { "" };
        format!("{indent}{}{comma}", Value::from(glob.as_str()))
    };
    globs.iter().enumerate().map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_list_is_made_and_then_extended_in_the_style_of_the_file() {
        let before = "\u{feff}{\r\n\t\"argus\": {\r\n\t\t\"timeout\": 1e3\r\n\t}\r\n}";
        let made = with_globs(before, Some("argus"), &["old".into()], &["a".into()]).unwrap();
        let list = "1e3,\r\n\t\t\"nodeTests\": [\r\n\t\t\t\"old\",\r\n\t\t\t\"a\"\r\n\t\t]";
        assert_eq!(made, before.replace("1e3", list));

        let extended = with_globs(&made, Some("argus"), &["old".into()], &["b".into()]).unwrap();
        assert_eq!(extended, made.replace("\"a\"", "\"a\",\r\n\t\t\t\"b\""));
    }

    #[test]
    fn a_script_is_not_edited() {
        assert_eq!(with_globs("module.exports = {};", None, &[], &["a".into()]), None);
    }
}
