//! What a `MODULE.bazel`, with the files that it includes, already declares.

use std::path::Path;

use argus_core::names;

use super::paths::{MODULE_FILE, text_of};
use crate::{
    bazel::build_file::{BuildFile, Call, Item},
    error::Error,
};

const EXTENSIONS: &str = "@rules_argus//rules:extensions.bzl";

pub(super) struct Module {
    /// The first is `MODULE.bazel`.
    pub(super) files: Vec<BuildFile>,
}

/// The index of a file, and of a call in it.
pub(super) type Tag = (usize, usize);

/// The path of a file that a label names, if it is in this repository.
pub(super) fn path_of(label: &str) -> Option<String> {
    let label = label.trim_start_matches('@').strip_prefix("//").unwrap_or(label);
    (!label.starts_with('@')).then(|| names::join("", &label.replace(':', "/")))
}

/// The variables of a file that hold one of Argus's extensions.
fn proxies<'a>(file: &'a BuildFile, extension: &str) -> Vec<&'a str> {
    let is_ours = |call: &&Call| {
        let strings: Vec<_> = call.arguments.iter().filter_map(Item::string).collect();
        call.kind == "use_extension"
            && [EXTENSIONS, extension].iter().all(|it| strings.iter().any(|text| text == it))
    };
    file.calls.iter().filter(is_ours).filter_map(|call| call.variable.as_deref()).collect()
}

/// `name`, or else one that says whose it is.
fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.insert_str(0, "argus_");
    }
    name
}

impl Module {
    pub(super) fn read(root: &Path) -> Result<Self, Error> {
        let (mut names, mut files) = (vec![MODULE_FILE.to_owned()], Vec::new());
        while let Some(name) = names.get(files.len()) {
            let file = BuildFile::parse(name, &text_of(root, name)?)?;
            for call in file.calls.iter().filter(|call| call.kind == "include") {
                let name = call.arguments.first().and_then(|it| path_of(&it.string()?));
                names.extend(name.filter(|it| !names.contains(it)));
            }
            files.push(file);
        }
        Ok(Self { files })
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &Call> {
        self.files.iter().flat_map(|file| &file.calls)
    }

    pub(super) fn call(&self, (file, call): Tag) -> &Call {
        &self.files[file].calls[call]
    }

    /// The tags of one of Argus's extensions.
    pub(super) fn tags(&self, extension: &str) -> Vec<Tag> {
        let mut tags = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            let proxies = proxies(file, extension);
            let is_tag =
                |call: &Call| call.kind.split_once('.').is_some_and(|it| proxies.contains(&it.0));
            tags.extend(
                (0..file.calls.len()).filter(|it| is_tag(&file.calls[*it])).map(|it| (index, it)),
            );
        }
        tags
    }

    /// The name under which the module sees a repository of one of Argus's extensions.
    pub(super) fn imported(&self, extension: &str, repository: &str) -> Option<String> {
        self.files.iter().find_map(|file| {
            let proxies = proxies(file, extension);
            let is_ours = |it: &Item| proxies.contains(&&file.text[it.value.clone()]);
            let imports = file.calls.iter().filter(|it| it.kind == "use_repo");
            let imports = imports.filter(|call| call.arguments.first().is_some_and(is_ours));
            let item = imports
                .flat_map(|it| &it.arguments)
                .find(|it| it.string().as_deref() == Some(repository))?;
            item.key.clone().or_else(|| item.string())
        })
    }

    pub(super) fn free_repository(&self, name: &str) -> String {
        let given = self.calls().flat_map(|call| match &*call.kind {
            "use_repo" => {
                call.arguments.iter().map(|it| it.key.clone().or_else(|| it.string())).collect()
            }
            _ => vec![call.string("name"), call.string("repo_name")],
        });
        let unnamed =
            self.tags(name).into_iter().any(|tag| self.call(tag).argument("name").is_none());
        let taken: Vec<_> = given.flatten().chain(unnamed.then(|| name.to_owned())).collect();
        free_name(name, |name| taken.iter().any(|it| it == name))
    }

    /// Appends lines to `MODULE.bazel`. They are made from the variable that holds the extension.
    pub(super) fn add(
        &mut self,
        extension: &str,
        lines: impl Fn(&str) -> String,
    ) -> Result<(), Error> {
        let file = &mut self.files[0];
        let text = if let Some(variable) = proxies(file, extension).first() {
            lines(variable)
        } else {
            let variable = free_name(extension, |name| file.variables.contains(name));
            format!(
                "{variable} = use_extension(\"{EXTENSIONS}\", \"{extension}\")\n{}",
                lines(&variable)
            )
        };
        file.append(&text)
    }
}
