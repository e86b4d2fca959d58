//! The options of `babel-plugin-module-resolver`, as name mappings.

use std::path::Path;

use argus_core::{
    config::{NameMapping, ResolveConfig},
    pattern,
};
use serde_json::Value;

use crate::{paths::Portable, reader::Reader};

pub(super) fn apply(
    reader: &mut Reader,
    folder: &Path,
    options: &Value,
    resolve: &mut ResolveConfig,
) {
    let portable = Portable(folder);
    let mut ignore = |what: &str| {
        reader.warn(format!("{what} of `module-resolver` is ignored: use `moduleNameMapper`"));
    };
    for root in one_or_many(&options["root"]).iter().filter_map(Value::as_str) {
        if root.contains('*') {
            ignore(&format!("the root `{root}`"));
        } else {
            resolve.module_paths.push(portable.path(root));
        }
    }
    for (key, value) in one_or_many(&options["alias"]).iter().filter_map(Value::as_object).flatten()
    {
        let targets = one_or_many(value).iter().filter_map(Value::as_str);
        let targets: Vec<_> = targets.filter(|target| !target.starts_with("[function")).collect();
        if targets.is_empty() {
            ignore(&format!("the function for `{key}`"));
        } else {
            resolve.module_name_mapper.push(mapping(portable, key, &targets));
        }
    }
    if options.get("resolvePath").is_some() {
        ignore("`resolvePath`");
    }
}

fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn mapping(portable: Portable, key: &str, targets: &[&str]) -> NameMapping {
    let is_pattern = key.starts_with('^') || key.ends_with('$');
    let rewrite = |target: &&str| {
        let target = portable.specifier(&target.replace('\\', "$"));
        if is_pattern { target } else { target + "$1" }
    };
    NameMapping {
        pattern: if is_pattern { key.into() } else { format!("^{}(/.*|)$", pattern::escape(key)) },
        targets: targets.iter().map(rewrite).collect(),
    }
}
