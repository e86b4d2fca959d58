//! Runs a test bundle in one Hermes process.

use std::{env, error::Error};

use argus_core::{
    config::ProjectConfig,
    engine::VmInfo,
    program::TestBundle,
    result::{Failure, FileResult},
};
use argus_files::{read_format, read_text};
use argus_run_one::Cancel;
use serde_json::Value;

use super::{Args, Runner, snapshots, unknown_vm};

impl Runner for Args {
    fn run(&self, cancel: &Cancel) -> Result<FileResult, Box<dyn Error>> {
        let (contract, mut inputs) = (&self.contract, self.inputs.clone());
        let inherited = env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        let scratch = contract
            .temporary_directory
            .iter()
            .map(|it| ("TMPDIR".into(), it.display().to_string()));
        inputs.env = inherited.chain(scratch).chain(inputs.env).collect();

        let mut result =
            inputs.run(&contract.options(), contract.limits(), contract.run.trials, cancel)?;
        if let Some(expected) = self.engine.filter(|expected| *expected != result.vm.engine) {
            let VmInfo { engine, release, .. } = result.vm;
            return Err(format!(
                "the suite asks for the engine {expected}, but its VM is Hermes {release} ({engine}); \
                 correct the toolchain's `engine`"
            )
            .into());
        }
        if let (Some(root), Some(bundler)) =
            (&contract.update_snapshots_in, &inputs.answers.bundler)
            && !cancel.is_cancelled()
        {
            let dialect = read_format::<TestBundle>(&inputs.bundle)?.project.config.dialect;
            snapshots::update(root, bundler, dialect, &mut result);
        }
        Ok(result)
    }

    fn not_run(&self, why: Failure) -> FileResult {
        let bundle = &self.inputs.bundle;
        let path = read_format::<TestBundle>(bundle)
            .map_or_else(|_| bundle.display().to_string(), |bundle| bundle.path);
        FileResult::not_run(&path, None, &unknown_vm(self.engine), why)
    }

    fn config(&self) -> Result<ProjectConfig, Box<dyn Error>> {
        let mut map: Value = serde_json::from_str(&read_text(&self.inputs.prelude_map)?)?;
        Ok(serde_json::from_value(map["config"].take())?)
    }
}
