//! The pieces of bytecode of one run: kept in the store by their content, and laid out in a folder
//! for the VMs to load.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use argus_core::{
    digest::Digest,
    names,
    ports::ServeError,
    program::{Address, COMPILED_PIECE_PREFIX, Carrier, Lines},
};
use argus_files::{FileError, ScratchFolder, Store};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    compile::{Compiler, Optimisation},
    definitions::{Definition, Definitions},
    error::BundleError,
    piece::{PieceSource, group},
};

/// By about this many uses, a module has lost as much time as the optimiser would take for it.
const USES_BEFORE_OPTIMISING: u32 = 40;

/// No run waits for the optimiser, so a piece that takes longer than a whole run is given up.
const MAX_ATTEMPTS: u32 = 3;

/// The piece that a module was last compiled into.
#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    /// The digest of the module's definition.
    definition: Digest,
    piece: String,
    /// Names the piece's bytecode in the store.
    key: Digest,
    position: usize,
    lines: Lines,
    /// How many test files have loaded it, and how often the optimiser has been tried on it.
    uses: u32,
    attempts: u32,
}

/// A piece that the VMs of this run know by its number.
struct Piece {
    number: usize,
    key: Digest,
    /// Until it is compiled.
    source: Mutex<Option<PieceSource>>,
    laid_out: OnceLock<Result<(), String>>,
}

#[derive(Default)]
struct State {
    /// By the names of modules.
    catalogue: BTreeMap<String, Entry>,
    /// The catalogue that any project last saved, once this one's has lacked a module. So projects
    /// share the bytecode of their packages, and a checkout that has moved keeps its own.
    borrowed: Option<BTreeMap<String, Entry>>,
    has_changed: bool,
    /// By their keys.
    pieces: FxHashMap<Digest, Arc<Piece>>,
}

pub(crate) struct Pieces<'a> {
    definitions: &'a Definitions<'a>,
    compiler: Compiler<'a>,
    catalogue_key: Digest,
    path: PathBuf,
    state: Mutex<State>,
    _folder: ScratchFolder,
}

impl<'a> Pieces<'a> {
    /// `project` names the project, whatever its config.
    pub(crate) fn new(
        definitions: &'a Definitions<'a>,
        compiler: Compiler<'a>,
        project: Digest,
    ) -> Result<Self, BundleError> {
        let folder = ScratchFolder::new();
        let folder =
            folder.map_err(|source| FileError::Write { path: std::env::temp_dir(), source })?;
        let catalogue_key = Digest::of_json(&("catalogue", compiler.identity(), project));
        let catalogue = definitions.loader.sources.store.get(catalogue_key).unwrap_or_default();
        let state = Mutex::new(State { catalogue, ..State::default() });
        let path = folder.path().join("prelude");
        Ok(Self { definitions, compiler, catalogue_key, path, state, _folder: folder })
    }

    /// See `Prelude::path`.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn store(&self) -> &Store {
        self.definitions.loader.sources.store
    }

    fn latest_key(&self) -> Digest {
        let is_bundle = self.definitions.loader.sources.config.resolve.is_bundle;
        Digest::of_json(&("latest catalogue", self.compiler.identity(), is_bundle))
    }

    /// Gives where each module is, once those that no stored piece holds have been compiled.
    pub(crate) fn place(
        &self,
        modules: &[Arc<Definition>],
    ) -> Result<Vec<(Address, Lines)>, ServeError> {
        let mut state = self.state.lock().unwrap();
        let mut lacking: Vec<_> =
            modules.iter().filter(|it| !self.is_laid_out(&mut state, it)).cloned().collect();
        lacking.sort_by(|left, right| left.name.cmp(&right.name));
        for group in group(lacking) {
            let source = PieceSource::of(self.definitions, &group, COMPILED_PIECE_PREFIX);
            let key = Digest::of_json(&(self.compiler.identity(), Digest::of(&source.text)));
            state.enter(&group, &source, key, 0);
            state.add_piece(key, Some(source));
        }
        let (mut places, mut unready) = (Vec::new(), FxHashMap::default());
        for module in modules {
            let Entry { piece: name, key, position, lines, .. } = &state.catalogue[&module.name];
            let piece = &state.pieces[key];
            places
                .push((Address(name.clone(), Carrier::Bytecode(piece.number), *position), *lines));
            if piece.laid_out.get() != Some(&Ok(())) {
                unready.insert(piece.number, piece.clone());
            }
        }
        drop(state);
        if !unready.is_empty() {
            let compile = |(_, piece): (_, &Arc<Piece>)| {
                piece
                    .laid_out
                    .get_or_init(|| self.compile(piece).map_err(|it| it.to_string()))
                    .clone()
            };
            let compiled = self.definitions.in_pool(|| unready.par_iter().try_for_each(compile));
            compiled.map_err(ServeError::Failed)?;
        }
        Ok(places)
    }

    /// Whether this run has a piece with the module, or has now got one from the store.
    fn is_laid_out(&self, state: &mut State, module: &Definition) -> bool {
        let fits = |entry: &&Entry| entry.definition == module.digest;
        if state.catalogue.get(&module.name).is_none_or(|entry| !fits(&entry)) {
            let load = || self.store().get(self.latest_key()).unwrap_or_default();
            let borrowed = state.borrowed.get_or_insert_with(load).get(&module.name);
            let Some(entry) = borrowed.filter(fits).cloned() else { return false };
            state.catalogue.insert(module.name.clone(), entry);
            state.has_changed = true;
        }
        let key = state.catalogue[&module.name].key;
        if state.pieces.contains_key(&key) {
            return true;
        }
        let is_stored = self.store().export(key, &self.file_of(state.pieces.len() + 1));
        if is_stored {
            state.add_piece(key, None);
        }
        is_stored
    }

    fn compile(&self, piece: &Piece) -> Result<(), BundleError> {
        let path = self.file_of(piece.number);
        let source = piece.source.lock().unwrap().take();
        if let Some(source) = source.filter(|_| !self.store().export(piece.key, &path)) {
            let bytecode = self.compiler.compile(&source.name, source.text)?;
            self.store().put_bytes(piece.key, &bytecode);
            fs::write(&path, bytecode).map_err(|source| FileError::Write { path, source })?;
        }
        Ok(())
    }

    fn file_of(&self, number: usize) -> PathBuf {
        self.path.with_added_extension(number.to_string())
    }

    pub(crate) fn count_uses<'n>(&self, modules: impl Iterator<Item = &'n String>) {
        let mut state = self.state.lock().unwrap();
        state.has_changed = true;
        for name in modules {
            if let Some(entry) = state.catalogue.get_mut(name) {
                entry.uses = entry.uses.saturating_add(1);
            }
        }
    }

    /// Packs the modules that earlier runs used most into larger pieces, and optimises those for
    /// later runs, until `is_stopped`. The project's own code is left, so its positions stay exact.
    pub(crate) fn optimise(&self, is_stopped: &(dyn Fn() -> bool + Sync)) {
        if self.compiler.optimisation != Optimisation::None {
            return;
        }
        let compiler = Compiler::new(self.compiler.vm, Optimisation::KeepingFrames, self.store());
        let mut due: Vec<_> = self.state.lock().unwrap().catalogue.clone().into_iter().collect();
        due.retain(|(name, entry)| {
            let is_hot = entry.uses >= USES_BEFORE_OPTIMISING && entry.attempts < MAX_ATTEMPTS;
            is_hot && !names::is_first_party(name)
        });
        // Modules with the same count mostly load together.
        due.sort_by_key(|(_, entry)| Reverse(entry.uses));
        let current = |(name, entry): &(String, Entry)| {
            self.definitions.at_hand(name).filter(|module| module.digest == entry.definition)
        };
        for group in group(due.iter().filter_map(current).collect()) {
            if is_stopped() {
                return;
            }
            let source = PieceSource::of(self.definitions, &group, COMPILED_PIECE_PREFIX);
            let key = Digest::of_json(&(compiler.identity(), Digest::of(&source.text)));
            let compile = || compiler.try_to_compile(&source.name, &source.text, is_stopped);
            let is_done = self.store().has(key)
                || compile().inspect(|bytecode| self.store().put_bytes(key, bytecode)).is_some();
            let mut state = self.state.lock().unwrap();
            if is_done {
                state.enter(&group, &source, key, MAX_ATTEMPTS);
            } else {
                for module in &group {
                    state.catalogue.entry(module.name.clone()).and_modify(|it| it.attempts += 1);
                }
            }
        }
    }
}

impl State {
    fn enter(
        &mut self,
        modules: &[Arc<Definition>],
        source: &PieceSource,
        key: Digest,
        attempts: u32,
    ) {
        self.has_changed = true;
        for (position, (module, &lines)) in modules.iter().zip(&source.lines).enumerate() {
            let (definition, piece) = (module.digest, source.name.clone());
            let entry = Entry { definition, piece, key, position, lines, uses: 0, attempts };
            self.catalogue.insert(module.name.clone(), entry);
        }
    }

    /// Without a source, the piece is in the folder already. The prelude is piece 0.
    fn add_piece(&mut self, key: Digest, source: Option<PieceSource>) {
        let laid_out = if source.is_some() { OnceLock::new() } else { OnceLock::from(Ok(())) };
        let piece =
            Piece { number: self.pieces.len() + 1, key, source: Mutex::new(source), laid_out };
        self.pieces.entry(key).or_insert(Arc::new(piece));
    }
}

impl Drop for Pieces<'_> {
    fn drop(&mut self) {
        if let Ok(state) = self.state.lock()
            && state.has_changed
        {
            self.store().put(self.catalogue_key, &state.catalogue);
            self.store().put(self.latest_key(), &state.catalogue);
        }
    }
}
