//! What the transform reports. What its code does is tested on Hermes, in `fixtures/syntax` and
//! `e2e/tests/semantics`.

mod coverage;
mod errors;
mod inline_snapshots;
mod mappings;
mod output;
mod requests;

use std::sync::LazyLock;

use argus_core::{config::SyntaxConfig, engine::EngineKind};
use argus_transform::{Module, Options, TransformError, transform};

static STANDARD: LazyLock<SyntaxConfig> = LazyLock::new(SyntaxConfig::default);

fn options() -> Options<'static> {
    Options {
        engine: EngineKind::Legacy,
        syntax: &STANDARD,
        coverage: false,
        comments: argus_transform::CoverageComments::default(),
        marks_functions: false,
        input_map: None,
    }
}

#[track_caller]
fn module(name: &str, source: &str) -> Module {
    transform(name, source, &options()).unwrap()
}

#[track_caller]
fn error(name: &str, source: &str) -> TransformError {
    transform(name, source, &options()).unwrap_err()
}
