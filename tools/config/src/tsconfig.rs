//! What `tsconfig.json` says about the meaning of source, for compilers that go by it.

use std::path::Path;

use argus_core::config::SyntaxConfig;

use crate::reader::Reader;

/// A file that does not load changes nothing here: the bundler reads it too, and reports it.
pub(crate) fn apply(reader: &mut Reader, folder: &Path, syntax: &mut SyntaxConfig) {
    let file = folder.join("tsconfig.json");
    if !reader.exists(&file) {
        syntax.assign_typescript_fields = true;
        return;
    }
    let Ok(tsconfig) = oxc_resolver::Resolver::default().resolve_tsconfig(&file) else { return };
    let options = &tsconfig.compiler_options;
    let defines_fields = options
        .use_define_for_class_fields
        .unwrap_or_else(|| options.target.as_deref().is_some_and(has_class_fields));
    syntax.assign_typescript_fields = !defines_fields;
    syntax.classic_jsx = options.jsx.as_deref() == Some("react");
    syntax.jsx_import_source.clone_from(&options.jsx_import_source);
}

fn has_class_fields(target: &str) -> bool {
    let target = target.to_ascii_lowercase();
    target.as_str() >= "es2022" && !["es3", "es5", "es6"].contains(&&*target)
}
