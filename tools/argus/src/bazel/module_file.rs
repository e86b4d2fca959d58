//! Adds what Argus needs to `MODULE.bazel` and `.bazelrc`, and leaves every other byte as it is.

mod bazelrc;
mod lock_tag;
mod module;
mod patches;
mod paths;
#[cfg(test)]
mod tests;

use std::{path::Path, process::Command};

use argus_core::pins::Pin;
use argus_node::NODE_ON_PATH;

pub(super) use self::paths::MODULE_FILE;
use self::{module::Module, paths::text_of};
use super::{build_file::Call, layout::Files, rule::quote};
use crate::error::Error;

const RULES: &str = "rules_argus";

/// Where a new module gets the rules.
pub(super) enum RulesSource<'a> {
    /// The Bazel Central Registry, with the app's own VM if the release has it.
    Release { vm: Option<Pin> },
    /// By default, the checkout that this binary was built from.
    Checkout(Option<&'a Path>),
}

/// The repository that has the packages of the lock file in `folder`, once `files` are written.
pub(super) fn hub_name(root: &Path, folder: &str) -> Result<Option<String>, Error> {
    Ok(lock_tag::hub_name(&Module::read(root)?, root, folder))
}

/// Whether the module brings a VM of its own. A release's VM is not one.
pub(super) fn names_own_vm(root: &Path) -> Result<bool, Error> {
    let module = Module::read(root)?;
    let is_own =
        |call: &Call| !call.kind.ends_with(".release") || call.argument("manifest").is_some();
    Ok(module.tags("hermes").into_iter().any(|tag| is_own(module.call(tag))))
}

/// `init` gives `rules`, and also gets `.bazelrc`. A file that the module includes is among them
/// only if it changes.
pub(super) fn files(
    root: &Path,
    install_folder: &str,
    rules: Option<&RulesSource>,
    needs_node: bool,
) -> Result<Files, Error> {
    let mut module = Module::read(root)?;
    let mut files = Files::new();
    if let Some(rules) = rules {
        let vm = add_rules(&mut module, root, rules)?;
        files.insert(bazelrc::NAME.into(), bazelrc::text(root, vm)?);
    }
    lock_tag::update(&mut module, root, install_folder, rules.is_some())?;
    if needs_node && module.tags("node").is_empty() {
        let version = quote(&node_version(root)?);
        module.add("node", |node| format!("{node}.release(version = {version})\n"))?;
    }
    for file in module.files {
        if file.name == MODULE_FILE || file.text != text_of(root, &file.name)? {
            files.insert(file.name, file.text);
        }
    }
    Ok(files)
}

/// Returns the VM, if it names one. A module that has the rules has chosen its VM too.
fn add_rules<'a>(
    module: &mut Module,
    root: &Path,
    rules: &'a RulesSource,
) -> Result<Option<&'a Pin>, Error> {
    let is_rules =
        |it: &&Call| it.kind == "bazel_dep" && it.string("name").as_deref() == Some(RULES);
    if let Some(call) = module.calls().find(is_rules) {
        if call.string("repo_name").is_some_and(|name| name != RULES) {
            return Err(Error::Usage(format!(
                "{MODULE_FILE} gives {RULES} a `repo_name`, and the targets load @{RULES}; remove it. Nothing changed"
            )));
        }
        return Ok(None);
    }
    let (lines, vm) = match rules {
        RulesSource::Release { vm } => {
            let version = env!("CARGO_PKG_VERSION");
            (format!("bazel_dep(name = \"{RULES}\", version = \"{version}\")\n"), vm.as_ref())
        }
        RulesSource::Checkout(checkout) => (checkout_lines(root, *checkout)?, None),
    };
    module.files[0].append(&lines)?;
    if let Some(Pin { release, .. }) = vm {
        module.add("hermes", |hermes| format!("{hermes}.release(version = \"{release}\")\n"))?;
    }
    Ok(vm)
}

fn checkout_lines(root: &Path, checkout: Option<&Path>) -> Result<String, Error> {
    let own_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let rules = checkout.unwrap_or(&own_checkout).canonicalize().ok();
    let rules = rules.filter(|folder| folder.join("rules/defs.bzl").exists()).ok_or_else(|| {
        Error::Usage("the Bazel rules were not found; name a checkout of Argus with --rules".into())
    })?;
    let path = quote(&rules.strip_prefix(root).unwrap_or(&rules).to_string_lossy());
    Ok(format!(
        "bazel_dep(name = \"{RULES}\")\nlocal_path_override(\n    module_name = \"{RULES}\",\n    path = {path},\n)\n"
    ))
}

/// A version manager chooses by the folder that Node starts in.
fn node_version(root: &Path) -> Result<String, Error> {
    let output = Command::new(NODE_ON_PATH).arg("--version").current_dir(root).output().ok();
    let text = output.and_then(|it| String::from_utf8(it.stdout).ok()).unwrap_or_default();
    text.trim().strip_prefix('v').map(String::from).ok_or_else(|| {
        Error::Usage(format!(
            "the tests need Node, and `node --version` gives none; install it, or name one in \
             {MODULE_FILE} with `node.release`"
        ))
    })
}
