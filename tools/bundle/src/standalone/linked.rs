//! A project's program for one VM, with its prelude compiled.

use std::sync::Arc;

use argus_core::{
    digest::Digest,
    engine::{Vm, Waiting},
    names,
    program::{PRELUDE_PIECE, Prelude},
    question::{QuestionKind, Trace},
};
use argus_resolve::framework::BOOT;

use super::disk_project::DiskProject;
use crate::{
    compile::{Compiler, Optimisation},
    definitions::{Definition, Definitions},
    error::BundleError,
    pieces::Pieces,
    prelude::{PreludeIndex, write_prelude},
    program::{Delivery, Program},
};

#[derive(Clone, Copy)]
pub struct Build {
    /// Optimise everything, as for a shipped app.
    pub is_release: bool,
    /// Leave the project's own modules to the VM, which compiles them with what a debugger needs.
    pub is_debugged: bool,
}

pub struct Linked<'a> {
    pub program: Program<'a>,
    project: &'a DiskProject<'a>,
    compiler: Compiler<'a>,
    index: PreludeIndex,
    bytecode: Vec<u8>,
}

impl<'a> Linked<'a> {
    /// Prepares to run `tests`. Only a VM that cannot wait has their modules compiled now.
    pub fn new(
        project: &'a DiskProject<'a>,
        tests: &[String],
        vm: &'a Vm,
        build: Build,
    ) -> Result<Self, BundleError> {
        let (server, definitions) = (&project.server, &project.server.definitions);
        let compiler =
            Compiler::new(vm, Optimisation::of_release(build.is_release), server.sources().store);
        let (delivery, held) = match vm.info.waiting() {
            Waiting::Never => {
                let mut held = server.compile_reachable(tests);
                // An edit then leaves the prelude as it is. What the VM compiles is not optimised.
                held.retain(|module| build.is_release || !names::is_first_party(&module.name));
                (Delivery::Sealed, held)
            }
            _ if build.is_debugged => (Delivery::Debugged, Vec::new()),
            _ => (Delivery::OnDemand, Vec::new()),
        };
        let (index, bytecode) = compiled_prelude(definitions, compiler, held)?;
        let mut program = Program::new(server, &index, delivery);
        if delivery != Delivery::Sealed {
            program.pieces = Some(Pieces::new(definitions, compiler, project.name)?);
        }
        Ok(Self { program, project, compiler, index, bytecode })
    }

    pub fn prelude(&self) -> Prelude<'_> {
        Prelude {
            bytecode: &self.bytecode,
            placeholder: self.index.placeholder,
            path: self.program.pieces.as_ref().map(Pieces::path),
        }
    }

    /// Has the trace depend on the functions that ran, in place of whole modules.
    pub fn narrow(&self, trace: &mut Trace) {
        for module in self.program.narrow(trace) {
            self.project.note_accepted(&module, self.compiler);
        }
    }

    /// Counts the modules that a run loaded, for the optimiser of later runs.
    pub fn count_uses(&self, trace: &Trace) {
        let modules = trace.inputs.iter().filter(|(it, _)| it.kind == QuestionKind::Module);
        if let Some(pieces) = &self.program.pieces {
            pieces.count_uses(modules.map(|(question, _)| &question.subject));
        }
    }

    /// Optimises the packages that earlier runs used most, for later runs, until `is_stopped`.
    pub fn optimise(&self, is_stopped: &(dyn Fn() -> bool + Sync)) {
        self.program.pieces.iter().for_each(|pieces| pieces.optimise(is_stopped));
    }
}

fn compiled_prelude(
    definitions: &Definitions<'_>,
    compiler: Compiler<'_>,
    held: Vec<Arc<Definition>>,
) -> Result<(PreludeIndex, Vec<u8>), BundleError> {
    let store = definitions.loader.sources.store;
    let boot = definitions.get(BOOT);
    let digests: Vec<_> = held.iter().chain([&boot]).map(|module| module.digest).collect();
    let key = Digest::of_json(&("prelude", compiler.identity(), digests));
    let bytecode_key = Digest::of(key);
    if let Some(stored) = store.get(key).zip(store.get_bytes(bytecode_key)) {
        return Ok(stored);
    }
    let (source, index) = write_prelude(definitions, held);
    let bytecode = compiler.compile(PRELUDE_PIECE, source)?;
    store.put_bytes(bytecode_key, &bytecode);
    store.put(key, &index);
    Ok((index, bytecode))
}
