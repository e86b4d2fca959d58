//! Keeps the `npm.lock` tag equal to the project's lock file and patches.

use std::path::Path;

use argus_core::names;

use super::{
    module::{Module, Tag, path_of},
    patches,
    paths::{MODULE_FILE, label_of},
};
use crate::{
    bazel::{
        edit::attribute::{self, Wanted},
        rule::{Value, quote},
    },
    error::Error,
};

const LOCK_FILES: [&str; 3] = ["pnpm-lock.yaml", "yarn.lock", "package-lock.json"];

fn lock_files(folder: &Path) -> Vec<&'static str> {
    LOCK_FILES.into_iter().filter(|name| folder.join(name).exists()).collect()
}

/// The tag of the lock file in `folder`.
fn find(module: &Module, folder: &str) -> Option<Tag> {
    let is_there = |tag: &Tag| match module.call(*tag).string("lockfile") {
        Some(label) => path_of(&label).is_some_and(|path| names::parent(&path) == folder),
        None => true,
    };
    module.tags("npm").into_iter().find(is_there)
}

fn repository(module: &Module, tag: Tag) -> String {
    module.call(tag).string("name").unwrap_or("npm".into())
}

pub(super) fn hub_name(module: &Module, root: &Path, folder: &str) -> Option<String> {
    let Some(tag) = find(module, folder) else {
        return (!lock_files(&root.join(folder)).is_empty()).then(|| module.free_repository("npm"));
    };
    let name = repository(module, tag);
    module.imported("npm", &name).or(Some(name))
}

pub(super) fn update(
    module: &mut Module,
    root: &Path,
    folder: &str,
    is_init: bool,
) -> Result<(), Error> {
    if find(module, folder).is_none() {
        let has = |name: &&str| root.join(folder).join(name).exists();
        let has_packages = is_init && ["node_modules", "bun.lock", "bun.lockb"].iter().any(has);
        if lock_files(&root.join(folder)).is_empty() && !has_packages {
            return Ok(());
        }
        let (name, label) = (module.free_repository("npm"), lock_label(root, folder)?);
        let name = if name == "npm" { String::new() } else { format!("    name = \"{name}\",\n") };
        module.add("npm", |npm| format!("{npm}.lock(\n{name}    lockfile = \"{label}\",\n)\n"))?;
    }
    let tag = find(module, folder).expect("the tag was there, or has been added");
    let (file, call) = (&module.files[tag.0], module.call(tag));
    let written = call.argument("lockfile");
    let is_chosen = file.is_kept(&call.place)
        || written.is_some_and(|it| it.string().is_none() || file.is_kept(&it.place));
    if !is_chosen {
        let label = lock_label(root, folder)?;
        if call.string("lockfile").and_then(|it| path_of(&it)) != path_of(&label) {
            let wanted = Wanted::from(&Value::Text(label));
            attribute::set(&mut module.files[tag.0], tag.1, "lockfile", &wanted, &["name"])?;
        }
    }

    let labels: Vec<_> = patches::labels(root, folder)?.iter().map(|it| quote(it)).collect();
    let code = match &labels[..] {
        [only] => format!("[{only}]"),
        all => {
            Value::List([].into()).text(&all.iter().map(|it| format!("{it},")).collect::<Vec<_>>())
        }
    };
    let wanted = Wanted { code, is_default: labels.is_empty(), is_ordered: true };
    attribute::set(&mut module.files[tag.0], tag.1, "patches", &wanted, &["lockfile"])?;

    let name = repository(module, tag);
    if module.imported("npm", &name).is_none() {
        let variable = module.call(tag).kind.trim_end_matches(".lock").to_owned();
        module.files[tag.0].add_after(tag.1, &format!("use_repo({variable}, {})", quote(&name)))?;
    }
    Ok(())
}

fn lock_label(root: &Path, folder: &str) -> Result<String, Error> {
    match lock_files(&root.join(folder))[..] {
        [name] => Ok(label_of(root, folder, &names::join(folder, name))),
        [] => Err(Error::Usage(format!(
            "the rules take packages from one of {}, and there is none; run `npm install \
             --package-lock-only`. A project without packages needs no `npm.lock` in {MODULE_FILE}",
            LOCK_FILES.join(", ")
        ))),
        ref several => Err(Error::Usage(format!(
            "there are several lock files, {}; remove those that the project does not install from, or \
             name the right one in the `npm.lock` of {MODULE_FILE}, with `# keep`",
            several.join(" and ")
        ))),
    }
}
