//! What one run adds to the prelude. `boot.ts` in the framework reads it.

use std::{borrow::Cow, collections::BTreeMap};

use argus_core::{
    config::RuntimeConfig, engine::VmInfo, options::RunOptions, ports::Job,
    program::EPILOGUE_PIECE, request::Answers, snapshot::Entries,
};
use serde::Serialize;

/// What the VM's process is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    OneFile,
    Parent,
    Debugging,
}

/// `Settings` in `framework-js/src/program.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Settings<'a> {
    root_dir: &'a str,
    config: &'a RuntimeConfig,
    options: &'a RunOptions,
    vm: &'a VmInfo,
    env: &'a BTreeMap<String, String>,
    is_parent: bool,
    is_debugged: bool,
}

/// `TestFile` there, without its `entries`.
#[derive(Serialize)]
struct FileData<'a> {
    path: &'a str,
    snapshots: &'a Entries,
    answers: &'a Answers,
}

pub(crate) struct Epilogue<'a> {
    pub(crate) settings: String,
    pub(crate) file_data: String,
    pub(crate) code: Cow<'a, str>,
}

impl<'a> Epilogue<'a> {
    pub(crate) fn new(job: &Job<'a>, vm: &VmInfo, purpose: Purpose) -> Self {
        let bundle = job.bundle;
        let settings = Settings {
            root_dir: &bundle.root_dir,
            config: &bundle.config,
            options: job.options,
            vm,
            env: job.env,
            is_parent: purpose == Purpose::Parent,
            is_debugged: purpose == Purpose::Debugging,
        };
        let file =
            FileData { path: &bundle.path, snapshots: job.snapshots, answers: &bundle.answers };
        let is_json = bundle.code.starts_with('{');
        let code = if is_json {
            Cow::Borrowed(bundle.code.as_str())
        } else {
            Cow::Owned(format!("{}\n//# sourceURL={EPILOGUE_PIECE}", bundle.code))
        };
        Self { settings: to_line(&settings), file_data: to_line(&file), code }
    }

    pub(crate) fn parts(&self) -> [&str; 3] {
        [&self.settings, &self.file_data, &self.code]
    }
}

fn to_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string or a number")
}
