//! Which modules of a bundle go through Metro's own Babel. swc takes the others, which is far
//! quicker. It has no say in a fault: Babel sees every module that one may come from.

use std::{collections::BTreeSet, sync::Mutex};

use argus_core::{
    digest::Digest,
    names,
    ports::{
        Prepared, Preprocessed, Preprocessor, SourceFile, ToolInputs,
        resolver::{AppMetro, CustomResolver},
    },
};

/// For a file that only a transformer of the app's can read. Like native code, it answers anything.
const NOT_CODE: &str = "module.exports = globalThis.__turboModuleProxy('');";

pub(crate) struct MetroBabel<'a> {
    metro: Option<&'a dyn AppMetro>,
    platform: &'a str,
    /// Those that an earlier look at the app has put under suspicion.
    suspects: &'a BTreeSet<String>,
    /// The project's own files in which the scan has found fault.
    doubted: Mutex<BTreeSet<String>>,
}

impl<'a> MetroBabel<'a> {
    pub(crate) fn new(
        metro: Option<&'a dyn AppMetro>,
        platform: &'a str,
        suspects: &'a BTreeSet<String>,
    ) -> Self {
        Self { metro, platform, suspects, doubted: Mutex::default() }
    }
}

impl Preprocessor for MetroBabel<'_> {
    fn identity(&self) -> Digest {
        Digest::of_json(&(self.metro.map(CustomResolver::identity), self.suspects))
    }

    fn inputs(&self) -> ToolInputs {
        ToolInputs::default()
    }

    fn decides_imports(&self, name: &str, is_in_doubt: bool) -> bool {
        let mut doubted = self.doubted.lock().unwrap();
        if is_in_doubt && names::is_first_party(name) {
            doubted.insert(name.into());
        }
        self.metro.is_some() && (self.suspects.contains(name) || doubted.contains(name))
    }

    fn prepare(&self, file: &SourceFile) -> Result<Prepared, String> {
        if !names::is_code(file.name) {
            let output = Preprocessed {
                code: NOT_CODE.into(),
                map: None,
                is_instrumented: false,
                coverage: None,
            };
            return Ok(Prepared::Compiled(output));
        }
        let is_for_babel = self.decides_imports(file.name, false);
        let output = if is_for_babel { self.compile_with_babel(file)? } else { None };
        Ok(output.map_or(Prepared::Untouched, Prepared::Compiled))
    }

    fn compile_with_babel(&self, file: &SourceFile) -> Result<Option<Preprocessed>, String> {
        let Some(metro) = self.metro else { return Ok(None) };
        (file.goes_to_node)("Metro's Babel")?;
        metro.compile(file.name, file.text, self.platform).map(Some)
    }
}
