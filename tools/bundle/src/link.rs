//! Lays a graph out as a prelude and bundles, and keeps the compiled prelude between runs.

mod bundle;
mod emit;
mod prelude;

use argus_core::{
    digest::Digest,
    engine::Vm,
    nonce::Nonce,
    ports::{Bundler, SourceMaps},
    program::{MappedModule, TestBundle},
};
use argus_files::Stamp;
pub(crate) use bundle::Linker;
pub(crate) use emit::{CODE_END, CODE_START};
pub(crate) use prelude::{Contents, write_prelude};

use self::prelude::PreludeIndex;
use crate::{BundleError, Graph, compile::compile};

/// A compiled prelude, and the bundles for it.
pub struct Linked<'a> {
    linker: Linker<'a>,
    bytecode: Vec<u8>,
}

impl Graph<'_> {
    /// Prepares to run `tests`. A prelude from an earlier run is kept, with the changed modules
    /// sent to each VM as source, until parsing those has cost as much as a new prelude would.
    pub fn link(
        &self,
        tests: &[String],
        vm: &Vm,
        release: bool,
    ) -> Result<Linked<'_>, BundleError> {
        let store = self.loader.suite.store;
        let build = (&vm.info.release, vm.info.bytecode_version, Stamp::of(&vm.path));
        let index_key = Digest::of_json(&("prelude", self.identity, build, release));
        let key =
            |what, index: &PreludeIndex| Digest::of_json(&(what, index_key, index.placeholder));

        if let Some(index) = store.get::<PreludeIndex>(index_key) {
            let (debt_key, bytecode_key) = (key("debt", &index), key("bytecode", &index));
            // Source is not optimised, so a release build tolerates none.
            let budget = if release { 0 } else { index.source_bytes };
            let linker = Linker::new(self, index);
            let earlier = store.get::<usize>(debt_key).unwrap_or(0);
            let debt = tests.iter().try_fold(earlier, |debt, test| {
                Some(debt + linker.missing_bytes(test)).filter(|debt| *debt <= budget)
            });
            if let Some(debt) = debt
                && let Some(bytecode) = store.get_bytes(bytecode_key)
            {
                if debt > earlier {
                    store.put(debt_key, &debt);
                }
                return Ok(Linked { linker, bytecode });
            }
        }

        let (source, index) = write_prelude(self, Contents::All);
        let bytecode = compile(&vm.path, source, release)?;
        store.put_bytes(key("bytecode", &index), &bytecode);
        store.put(key("debt", &index), &0_usize);
        store.put(index_key, &index);
        Ok(Linked { linker: Linker::new(self, index), bytecode })
    }
}

impl Linked<'_> {
    pub fn bytecode(&self) -> &[u8] {
        &self.bytecode
    }

    pub fn placeholder(&self) -> Nonce {
        self.linker.prelude.placeholder
    }
}

impl Bundler for Linked<'_> {
    fn bundle(&self, test: &str) -> TestBundle {
        self.linker.bundle(test)
    }
}

impl SourceMaps for Linked<'_> {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule> {
        let mut modules = self.linker.prelude_modules(|own_piece, place| {
            let offset = line.checked_sub(place.first_line);
            own_piece == piece && offset.is_some_and(|offset| offset < place.line_count)
        });
        modules.next()
    }
}
