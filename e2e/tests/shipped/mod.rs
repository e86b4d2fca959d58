//! With `shipped`, one module must come out as the real Metro's worker makes it.

use std::collections::BTreeMap;

use argus_core::{
    engine::EngineKind,
    syntax::{Shipped, SyntaxConfig},
};
use argus_e2e::{Project, Run};
use argus_transform::{CoverageComments, Options, scan, transform};
use serde_json::json;

fn probes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = include_str!("probes.txt").split("### ").skip(1);
    files.map(|file| file.split_once('\n').unwrap())
}

/// Each is `is_expo`, `import_support` and `inline_requires`.
const PIPELINES: [(bool, bool, bool); 6] = [
    (false, false, true),
    (false, false, false),
    (false, true, true),
    (false, true, false),
    (true, true, false),
    (true, true, true),
];

#[test]
fn a_module_has_the_requests_the_refusals_and_the_order_that_metro_gives_it() {
    let mut cases = Vec::new();
    for (is_expo, import_support, inline_requires) in PIPELINES {
        let shipped = Shipped {
            platform: "ios".into(),
            inline_requires,
            non_inlined_requires: vec!["react".into(), "react-native".into()],
            import_support,
            allows_optional_dependencies: true,
            sees_rejection_handlers: true,
            follows_platform: !is_expo,
            allows_require_context: true,
            throws_for_dynamic_requires_in_packages: true,
            is_expo,
            defines: BTreeMap::new(),
        };
        let syntax = SyntaxConfig {
            shipped: Some(shipped),
            sloppy_modules: true,
            ..SyntaxConfig::default()
        };
        for (name, source) in probes() {
            let compile = |coverage| {
                let engine = EngineKind::V1;
                let options = Options {
                    engine,
                    syntax: &syntax,
                    coverage,
                    comments: CoverageComments::default(),
                    marks_functions: false,
                    input_map: None,
                };
                let mut module = transform(name, source, &options).unwrap();
                module.imports.requests.retain(|it| !it.specifier.starts_with("@swc/helpers/"));
                module
            };
            let (plain, mut counted) = (compile(false), compile(true));
            assert_eq!(scan(name, source, &syntax).unwrap(), plain.imports, "{name}");
            // Counting puts statements into blocks, and no graph is made of counted code.
            for (request, uncounted) in
                counted.imports.requests.iter_mut().zip(&plain.imports.requests)
            {
                request.is_optional = uncounted.is_optional;
            }
            let modules = [plain, counted];
            cases.push(json!({
                "name": name, "source": source, "shipped": syntax.shipped, "modules": modules,
            }));
        }
    }
    let project = Project::fixture("expo-app").with_packages();
    project.write("cases.json", json!(cases).to_string());
    project.write("compare.cjs", include_str!("compare.cjs"));
    Run::of(project.command("node").arg("compare.cjs").env("NODE_ENV", "production"))
        .exits(0)
        .says(&format!("{} agree", cases.len() * 2));
}
