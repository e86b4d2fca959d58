//! The pieces of one run: compiled in parallel, kept in the store by their content, and laid out in
//! a folder for the VMs to load.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
};

use argus_core::{digest::Digest, names, program::Layout};
use argus_files::{FileError, ScratchFolder, Store};
use rayon::prelude::*;

use super::{
    emit::Place,
    piece::{Location, Reference, group, name_of, write_piece},
};
use crate::{
    compile::{Compiler, Optimisation},
    error::BundleError,
    graph::{Graph, Node},
};

/// By about this many uses, a piece has lost as much time as the optimiser would take for it.
const USES_BEFORE_OPTIMISING: u32 = 40;

/// No run waits for the optimiser, so a piece that takes longer than a whole run is given up.
const MAX_ATTEMPTS: u32 = 3;

/// The last piece that each module was compiled into. It lets a run reuse the pieces of a run
/// that selected other files, and so grouped the modules differently.
type Catalogue = BTreeMap<String, Location>;

pub(crate) struct Pieces<'a> {
    compiler: Compiler<'a>,
    store: &'a Store,
    /// Of the VM and of all that decides what it compiles a source to.
    build: Digest,
    /// Of that and of the project.
    project: Digest,
    path: PathBuf,
    state: Mutex<State>,
    _folder: ScratchFolder,
}

#[derive(Default)]
struct State {
    /// It is read when a module first needs it.
    catalogue: Option<Catalogue>,
    /// The pieces that are in the folder. A piece's number is its position.
    laid_out: Vec<Digest>,
}

impl<'a> Pieces<'a> {
    pub(crate) fn new(
        compiler: Compiler<'a>,
        store: &'a Store,
        build: Digest,
        project: Digest,
    ) -> Result<Self, BundleError> {
        let folder = ScratchFolder::new();
        let folder =
            folder.map_err(|source| FileError::Write { path: std::env::temp_dir(), source })?;
        let project = Digest::of_json(&(build, project));
        let path = folder.path().join("prelude");
        Ok(Self { compiler, store, build, project, path, state: Mutex::default(), _folder: folder })
    }

    /// See `Prelude::path`.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn layout(&self) -> Layout {
        self.compiler.layout
    }

    pub(super) fn laid_out(&self) -> Vec<Digest> {
        self.state.lock().unwrap().laid_out.clone()
    }

    /// Starts over with the pieces that a stored prelude refers to. Gives whether all are still stored.
    pub(crate) fn restore(&self, pieces: &[Digest]) -> bool {
        let numbered = pieces.par_iter().enumerate();
        let are_stored = numbered.all(|(number, &piece)| self.lay_out_stored(piece, number));
        self.state.lock().unwrap().laid_out = if are_stored { pieces.to_vec() } else { Vec::new() };
        are_stored
    }

    /// Gives a reference for each of `nodes`, which are sorted by name, and compiles those that no
    /// stored piece holds.
    pub(super) fn refer_to(
        &self,
        graph: &Graph<'_>,
        nodes: &[&Node],
    ) -> Result<Vec<Reference>, BundleError> {
        if nodes.is_empty() {
            return Ok(Vec::new());
        }
        let catalogue_key = Digest::of_json(&("catalogue", self.project));
        let State { catalogue, laid_out } = &mut *self.state.lock().unwrap();
        let catalogue =
            catalogue.get_or_insert_with(|| self.store.get(catalogue_key).unwrap_or_default());

        let known = |node: &Node| catalogue.get(&node.name).filter(|it| it.code == node.record.key);
        let wanted: BTreeSet<_> = nodes.iter().filter_map(|it| Some(known(it)?.piece)).collect();
        for &piece in &wanted {
            if !laid_out.contains(&piece) && self.lay_out_stored(piece, laid_out.len()) {
                laid_out.push(piece);
            }
        }
        let available: BTreeSet<_> = laid_out.iter().collect();
        let is_lacking = |node: &&Node| known(node).is_none_or(|it| !available.contains(&it.piece));
        let lacking: Vec<&Node> = nodes.iter().copied().filter(is_lacking).collect();

        if !lacking.is_empty() {
            let groups = group(&lacking);
            let first_number = laid_out.len();
            let build_piece = |(index, nodes): (usize, &Vec<&Node>)| {
                self.build(graph, nodes, first_number + index)
            };
            let built: Result<Vec<_>, _> =
                groups.par_iter().enumerate().with_max_len(1).map(build_piece).collect();
            let built = built?;
            laid_out.extend(built.iter().map(|locations| locations[0].piece));
            let names = lacking.iter().map(|node| node.name.clone());
            catalogue.extend(names.zip(built.into_iter().flatten()));
            self.store.put(catalogue_key, catalogue);
        }

        let numbers: BTreeMap<_, _> = laid_out.iter().zip(0..).collect();
        let refer = |node: &&Node| {
            let location = catalogue[&node.name];
            Reference { number: numbers[&location.piece], location }
        };
        Ok(nodes.iter().map(refer).collect())
    }

    /// The name and the place of a module that `refer_to` has been given.
    pub(crate) fn module_at(
        &self,
        graph: &Graph<'_>,
        piece: &str,
        line: u32,
    ) -> Option<(String, Place)> {
        let state = self.state.lock().unwrap();
        let piece = *state.laid_out.iter().find(|&&it| name_of(it) == piece)?;
        let mut held = state.catalogue.as_ref()?.iter().filter(|(_, it)| it.piece == piece);
        let (name, location) = held.find(|(_, it)| it.place().holds(line))?;
        let modules = graph.modules();
        let is_current = modules[modules.find(name)?].record.key == location.code;
        is_current.then(|| (name.clone(), location.place()))
    }

    fn build(
        &self,
        graph: &Graph<'_>,
        nodes: &[&Node],
        number: usize,
    ) -> Result<Vec<Location>, BundleError> {
        let (source, locations) = write_piece(graph, nodes, self.compiler.layout);
        let piece = locations[0].piece;
        if !self.lay_out_stored(piece, number) {
            // The project's own code is never optimised, so that its positions stay exact.
            if !names::is_first_party(&nodes[0].name) {
                self.store.put_bytes(source_key(piece), source.as_bytes());
            }
            let bytecode = self.compiler.compile(&name_of(piece), source)?;
            let key = self.key(piece, self.compiler.optimisation);
            self.store.put_bytes(key, &bytecode);
            let path = self.clear_place(number);
            fs::write(&path, bytecode).map_err(|source| FileError::Write { path, source })?;
        }
        Ok(locations)
    }

    fn key(&self, piece: Digest, optimisation: Optimisation) -> Digest {
        Digest::of_json(&("piece", self.build, piece, optimisation))
    }

    /// Takes the optimised form if there is one. Gives whether the store had the piece.
    fn lay_out_stored(&self, piece: Digest, number: usize) -> bool {
        let path = self.clear_place(number);
        let forms = [Optimisation::KeepingFrames, self.compiler.optimisation];
        forms.into_iter().any(|form| self.store.export(self.key(piece, form), &path))
    }

    /// An earlier attempt may have left a link here, and writing to that would damage the store.
    fn clear_place(&self, number: usize) -> PathBuf {
        let path = self.path.with_added_extension(number.to_string());
        fs::remove_file(&path).ok();
        path
    }

    fn uses_key(&self) -> Digest {
        Digest::of_json(&("uses of pieces", self.project))
    }

    /// Adds this run's uses, by the names of the pieces, to those of earlier runs.
    pub(crate) fn count_uses(&self, uses: &BTreeMap<String, u32>) {
        let earlier: BTreeMap<Digest, u32> = self.store.get(self.uses_key()).unwrap_or_default();
        let total_of = |piece: Digest| {
            let counts = earlier.get(&piece).into_iter().chain(uses.get(&name_of(piece)));
            (piece, counts.fold(0, |total, &count| count.saturating_add(total)))
        };
        let totals: BTreeMap<_, _> = self.laid_out().into_iter().map(total_of).collect();
        self.store.put(self.uses_key(), &totals);
    }

    /// Optimises the packages that earlier runs used most, for later runs, until `is_stopped`.
    pub(crate) fn optimise(&self, is_stopped: impl Fn() -> bool) {
        if self.compiler.optimisation != Optimisation::None {
            return;
        }
        let compiler = Compiler { optimisation: Optimisation::KeepingFrames, ..self.compiler };
        let uses: BTreeMap<Digest, u32> = self.store.get(self.uses_key()).unwrap_or_default();
        let mut hot: Vec<_> =
            uses.into_iter().filter(|it| it.1 >= USES_BEFORE_OPTIMISING).collect();
        hot.sort_by_key(|&(_, uses)| std::cmp::Reverse(uses));
        for (piece, _) in hot.into_iter().take_while(|_| !is_stopped()) {
            let key = self.key(piece, compiler.optimisation);
            let attempts_key = Digest::of_json(&("attempts", key));
            let attempts = || self.store.get::<u32>(attempts_key).unwrap_or(0);
            if !self.store.has(key)
                && attempts() < MAX_ATTEMPTS
                && let Some(source) = self.store.get_bytes(source_key(piece))
            {
                let source = String::from_utf8_lossy(&source);
                match compiler.try_to_compile(&name_of(piece), &source, &is_stopped) {
                    Some(bytecode) => self.store.put_bytes(key, &bytecode),
                    None => self.store.put(attempts_key, &(attempts() + 1)),
                }
            }
        }
    }
}

fn source_key(piece: Digest) -> Digest {
    Digest::of_json(&("source of a piece", piece))
}
