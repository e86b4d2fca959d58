//! What `tsconfig.json` says about the meaning of source, for compilers that go by it.

use std::path::Path;

use argus_core::config::SyntaxConfig;

use crate::reader::Reader;

/// A file that does not load changes nothing here: the bundler reads it too, and reports it.
pub(crate) fn apply(reader: &mut Reader, folder: &Path, syntax: &mut SyntaxConfig) {
    let file = folder.join("tsconfig.json");
    if !reader.exists(&file) {
        return;
    }
    let Ok(tsconfig) = oxc_resolver::Resolver::default().resolve_tsconfig(&file) else { return };
    let options = &tsconfig.compiler_options;
    let target = options.target.as_deref().unwrap_or("esnext").to_ascii_lowercase();
    let defines_by_default =
        target.as_str() >= "es2022" && !["es3", "es5", "es6"].contains(&&*target);
    syntax.assign_class_fields = !options.use_define_for_class_fields.unwrap_or(defines_by_default);
    syntax.classic_jsx = options.jsx.as_deref() == Some("react");
    syntax.jsx_import_source.clone_from(&options.jsx_import_source);
}
