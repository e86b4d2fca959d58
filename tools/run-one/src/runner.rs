//! Spawns a stock `hermes` for each file.

use std::{collections::BTreeMap, time::Instant};

use argus_core::{
    config::RuntimeConfig,
    engine::{Vm, VmInfo},
    nonce::Nonce,
    options::RunOptions,
    ports::Job,
    program::EPILOGUE_PIECE,
    request::Answers,
    result::FileResult,
    snapshot::Entries,
};
use serde::Serialize;

use crate::{
    process::run_vm,
    seal::{SealError, Sealer},
    time_zone,
    verdict::Judge,
};

/// Share one between threads for all the files of a prelude.
pub struct Runner {
    vm: Vm,
    placeholder: Nonce,
    sealer: Sealer,
}

/// `Settings` in `framework-js/src/program.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Settings<'a> {
    path: &'a str,
    root_dir: &'a str,
    config: &'a RuntimeConfig,
    options: &'a RunOptions,
    vm: &'a VmInfo,
    env: &'a BTreeMap<String, String>,
    snapshots: &'a Entries,
    answers: &'a Answers,
}

impl Runner {
    pub fn new(vm: &Vm, bytecode: &[u8], placeholder: Nonce) -> Result<Self, SealError> {
        Ok(Self { vm: vm.clone(), placeholder, sealer: Sealer::new(bytecode, placeholder)? })
    }

    fn epilogue(&self, job: &Job<'_>) -> String {
        let settings = Settings {
            path: &job.bundle.path,
            root_dir: &job.bundle.root_dir,
            config: &job.bundle.config,
            options: job.options,
            vm: &self.vm.info,
            env: job.env,
            snapshots: job.snapshots,
            answers: &job.bundle.answers,
        };
        let settings = serde_json::to_string(&settings).expect("settings have string keys only");
        format!("{settings}\n{}\n//# sourceURL={EPILOGUE_PIECE}", job.bundle.code)
    }

    fn try_run(&self, job: &Job<'_>, judge: &Judge<'_>) -> Result<FileResult, String> {
        if job.bundle.placeholder != self.placeholder {
            return Err(SealError::Placeholder.to_string());
        }
        let time_zone = time_zone::named_in(job.env)?;
        let sealed = self.sealer.seal(&self.epilogue(job)).map_err(|error| error.to_string())?;
        let output = run_vm(&self.vm.path, &sealed.file, time_zone, job.limits, job.cancel)
            .map_err(|error| format!("cannot run {}: {error}", self.vm.path.display()))?;
        let nonce = sealed.nonce;
        self.sealer.recycle(sealed);
        Ok(judge.judge(&output, nonce))
    }

    /// Never fails: whatever goes wrong is the file's outcome.
    pub fn run(&self, job: &Job<'_>) -> FileResult {
        let started = Instant::now();
        let judge = Judge::new(job, &self.vm.info);
        let result = self.try_run(job, &judge).unwrap_or_else(|why| judge.never_ran(why));
        let duration_ms = started.elapsed().as_millis().try_into().unwrap_or(u64::MAX);
        FileResult { duration_ms, ..result }
    }
}
