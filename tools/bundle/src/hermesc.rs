//! Asks the app's own compiler which modules it refuses.

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

use argus_core::{digest::Digest, engine::EngineKind, syntax::SyntaxConfig};
use argus_files::{Stamp, lock_spawning};
use argus_transform::{CoverageComments, Module, Options, TransformError};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{
    definitions::{Definition, Definitions},
    error::BundleError,
};

/// A batch that is refused is compiled again module by module.
const BATCH: usize = 100;

pub struct Hermesc(PathBuf);

impl Hermesc {
    /// The one for this machine that comes with the React Native in `folder`, if any does.
    pub fn of(folder: &Path) -> Option<Self> {
        let file = match (std::env::consts::OS, std::env::consts::ARCH) {
            ("macos", _) => "hermesc/osx-bin/hermesc",
            ("linux", "x86_64") => "hermesc/linux64-bin/hermesc",
            _ => return None,
        };
        let folder = folder.canonicalize().ok()?;
        let package = argus_files::installed_package(&folder, "hermes-compiler");
        let homes = [folder.join("sdks")].into_iter().chain(package);
        homes.map(|home| home.join(file)).find(|path| path.is_file()).map(Self)
    }

    /// Compiles only the modules that it did not accept last time.
    pub fn refusals<'m>(
        &self,
        definitions: &Definitions<'_>,
        modules: &'m [Arc<Definition>],
    ) -> Result<Vec<(&'m Definition, TransformError)>, BundleError> {
        let sources = &definitions.loader.sources;
        let bundle = (sources.tree.root(), &sources.config.display_name);
        let key = Digest::of_json(&("hermesc", Stamp::of(&self.0), bundle));
        let mut accepted: FxHashSet<Digest> = sources.store.get(key).unwrap_or_default();
        let unknown: Vec<_> = modules.iter().filter(|it| !accepted.contains(&it.key)).collect();
        let check = |batch: &[&'m Arc<Definition>]| {
            let module_of = |definition| &definitions.code(definition).module;
            let mut refusals = Vec::new();
            if self.first_error(batch.iter().map(|it| module_of(it)))?.is_some() {
                for &it in batch {
                    refusals.extend(self.refusal(module_of(it))?.map(|error| (&**it, error)));
                }
            }
            Ok(refusals)
        };
        let refusals: io::Result<Vec<_>> = unknown.par_chunks(BATCH).map(check).collect();
        let failed = |source| BundleError::CompilerIo { vm: self.0.clone(), source };
        let refusals = refusals.map_err(failed)?.concat();
        if unknown.len() > refusals.len() {
            accepted = modules.iter().map(|it| it.key).collect();
            for (module, _) in &refusals {
                accepted.remove(&module.key);
            }
            sources.store.put(key, &accepted);
        }
        Ok(refusals)
    }

    fn refusal(&self, module: &Module) -> io::Result<Option<TransformError>> {
        let Some(error) = self.first_error([module])? else { return Ok(None) };
        // The code is lowered for the VM, which may be newer than this compiler.
        let syntax = &SyntaxConfig::default();
        let options = Options {
            engine: EngineKind::Legacy,
            syntax,
            coverage: false,
            comments: CoverageComments::default(),
            marks_functions: false,
            input_map: None,
        };
        if let Ok(lowered) = argus_transform::transform("module.js", &module.code, &options)
            && self.first_error([&lowered])?.is_none()
        {
            return Ok(None);
        }
        let (place, reason) = error.split_once(": error: ").unwrap_or(("", &error));
        let message = format!("The app's `hermesc` refuses this module: {reason}");
        Ok(Some(TransformError { message, position: position_in_source(module, place) }))
    }

    fn first_error<'m>(
        &self,
        modules: impl IntoIterator<Item = &'m Module>,
    ) -> io::Result<Option<String>> {
        let folder = tempfile::Builder::new().prefix("argus-").tempdir()?;
        let parts = modules.into_iter().flat_map(|it| ["__d(function () {\n", &it.code, "\n});"]);
        fs::write(folder.path().join("app.js"), parts.collect::<String>())?;
        let mut command = Command::new(&self.0);
        command.args(["-O0", "-w", "-emit-binary", "-out", "app.hbc", "app.js"]);
        command.current_dir(folder.path()).stdin(Stdio::null()).stderr(Stdio::piped());
        let compiler = {
            let _alone = lock_spawning();
            command.spawn()?
        };
        let output = compiler.wait_with_output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        match stderr.lines().find(|line| line.contains("error: ")) {
            _ if output.status.success() => Ok(None),
            Some(error) => Ok(Some(error.into())),
            None => Err(io::Error::other(format!("{}: {stderr}", output.status))),
        }
    }
}

/// `place` is `file:line:column`, where the module's code starts on the second line.
fn position_in_source(module: &Module, place: &str) -> Option<(u32, u32)> {
    let mut numbers = place.split(':').skip(1).map(|number| number.parse::<u32>().ok());
    let (line, column) = (numbers.next()??.checked_sub(2)?, numbers.next()??.checked_sub(1)?);
    let json = serde_json::json!({ "sources": [""], "names": [], "mappings": module.mappings });
    let map = sourcemap::SourceMap::from_slice(json.to_string().as_bytes()).ok()?;
    let token = map.lookup_token(line, column).filter(sourcemap::Token::has_source)?;
    Some((token.get_src_line() + 1, token.get_src_col() + 1))
}
