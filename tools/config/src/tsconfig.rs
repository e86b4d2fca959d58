//! What `tsconfig.json` says about the meaning of source, for compilers that go by it.

use std::path::Path;

use argus_core::config::SyntaxConfig;

use crate::{ConfigError, reader::Reader};

pub(crate) fn apply(
    reader: &mut Reader,
    file: &Path,
    syntax: &mut SyntaxConfig,
) -> Result<(), ConfigError> {
    if !reader.exists(file) {
        syntax.assign_typescript_fields = true;
        return Ok(());
    }
    let tsconfig = oxc_resolver::Resolver::default().resolve_tsconfig(file).map_err(|error| {
        let reason = format!("{error}; it must be JSON, comments allowed, saved as UTF-8");
        ConfigError::Invalid { origin: reader.display(file), reason }
    })?;
    let options = &tsconfig.compiler_options;
    let defines_fields = options
        .use_define_for_class_fields
        .unwrap_or_else(|| options.target.as_deref().is_some_and(has_class_fields));
    syntax.assign_typescript_fields = !defines_fields;
    syntax.classic_jsx = options.jsx.as_deref() == Some("react");
    syntax.jsx_import_source.clone_from(&options.jsx_import_source);
    Ok(())
}

fn has_class_fields(target: &str) -> bool {
    let target = target.to_ascii_lowercase();
    target.as_str() >= "es2022" && !["es3", "es5", "es6"].contains(&&*target)
}
