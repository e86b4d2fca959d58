//! Where the VMs of one run find each module: in the prelude, in a piece of bytecode, or as text.

use std::sync::{Arc, RwLock};

use argus_core::{
    digest::Digest,
    names,
    ports::{ServeError, SourceMaps},
    program::{Address, Carrier, Lines, MappedModule, PRELUDE_PIECE, Sources, TEXT_PIECE_PREFIX},
    question::{Answer, Bearing, Question, QuestionKind, Trace},
};
use argus_resolve::framework::BOOT;
use rustc_hash::FxHashMap;

use crate::{
    definitions::Definition,
    piece::{PieceSource, without_marks},
    pieces::Pieces,
    prelude::PreludeIndex,
    server::Server,
};

/// How much a VM is told before it asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// What is sure to load. It asks for the rest.
    OnDemand,
    /// All that can be foreseen, since Hermes drops a debugger's step that loads a piece. The
    /// project's own modules go as text, for the debugger to show.
    Debugged,
    /// All that can be foreseen, for a VM that cannot wait or has no server beside it.
    Sealed,
}

pub struct Program<'a> {
    pub(crate) server: &'a Server<'a>,
    pub(crate) delivery: Delivery,
    /// Without these, a module that the prelude lacks goes as text.
    pub(crate) pieces: Option<Pieces<'a>>,
    boot: Lines,
    /// By the digest of the definition.
    placed: RwLock<FxHashMap<Digest, Placed>>,
}

struct Placed {
    definition: Arc<Definition>,
    piece: String,
    lines: Lines,
    answer: Arc<Answer>,
}

impl<'a> Program<'a> {
    pub fn new(server: &'a Server<'a>, prelude: &PreludeIndex, delivery: Delivery) -> Self {
        let program =
            Self { server, delivery, pieces: None, boot: prelude.boot, placed: RwLock::default() };
        for (position, (definition, lines)) in prelude.modules.iter().enumerate() {
            let address = Address(PRELUDE_PIECE.into(), Carrier::Bytecode(0), position);
            program.enter(definition, address, *lines);
        }
        program
    }

    /// The answers about these modules. `is_passing` picks those not worth keeping as bytecode.
    pub(crate) fn place(
        &self,
        modules: &[Arc<Definition>],
        is_passing: impl Fn(&str) -> bool,
    ) -> Result<Vec<Arc<Answer>>, ServeError> {
        let is_text = |module: &Arc<Definition>| {
            self.pieces.is_none()
                || self.delivery == Delivery::Debugged && names::is_first_party(&module.name)
                || is_passing(&module.name)
        };
        let (as_text, as_bytecode): (Vec<_>, Vec<_>) = {
            let placed = self.placed.read().unwrap();
            modules.iter().filter(|it| !placed.contains_key(&it.digest)).cloned().partition(is_text)
        };
        for module in as_text {
            let alone = std::slice::from_ref(&module);
            let PieceSource { name, mut text, lines } =
                PieceSource::of(&self.server.definitions, alone, TEXT_PIECE_PREFIX);
            if self.delivery == Delivery::Debugged && !module.outline.functions.is_empty() {
                text = without_marks(&text);
            }
            self.enter(&module, Address(name, Carrier::Text(text), 0), lines[0]);
        }
        if let Some(pieces) = self.pieces.as_ref().filter(|_| !as_bytecode.is_empty()) {
            for (module, (address, lines)) in as_bytecode.iter().zip(pieces.place(&as_bytecode)?) {
                self.enter(module, address, lines);
            }
        }
        let placed = self.placed.read().unwrap();
        Ok(modules.iter().map(|module| placed[&module.digest].answer.clone()).collect())
    }

    fn enter(&self, definition: &Arc<Definition>, address: Address, lines: Lines) {
        let answer = Answer::of(&Question::about(QuestionKind::Module, &definition.name), &address);
        // Which piece holds the module makes no difference to a test.
        let answer = Arc::new(Answer { bearing: Bearing::Input(definition.digest), ..answer });
        let placed = Placed { definition: definition.clone(), piece: address.0, lines, answer };
        self.placed.write().unwrap().entry(definition.digest).or_insert(placed);
    }

    /// Has the trace depend on the functions that ran, in place of whole modules. Gives the
    /// definitions of those modules.
    pub(crate) fn narrow(&self, trace: &mut Trace) -> Vec<Arc<Definition>> {
        let (placed, mut narrowed) = (self.placed.read().unwrap(), Vec::new());
        for (question, answer) in &mut trace.inputs {
            if question.kind == QuestionKind::Module
                && let Some(ran) = trace.functions_run.get(&question.subject)
                && let Some(Placed { definition, .. }) = placed.get(answer)
                && let Some(route) = definition.outline.route(ran)
            {
                *answer = definition.digest_along(&route);
                question.detail = route;
                narrowed.push(definition.clone());
            }
        }
        narrowed
    }

    /// What leads back to the sources of the modules in the prelude.
    pub fn prelude_sources(&self) -> Sources {
        let placed = self.placed.read().unwrap();
        let mut held: Vec<_> = placed.values().filter(|it| it.piece == PRELUDE_PIECE).collect();
        held.sort_by_key(|it| it.lines.first);
        let modules = held.into_iter().map(|it| self.mapped(it)).chain([self.mapped_boot()]);
        Sources { modules: modules.collect(), ..Sources::default() }
    }

    /// The same for the modules in these answers. The prelude's add only their coverage maps.
    pub fn sources_of(&self, answers: &[Arc<Answer>]) -> Sources {
        let (placed, mut sources) = (self.placed.read().unwrap(), Sources::default());
        for answer in answers.iter().filter(|it| it.question.kind == QuestionKind::Module) {
            let found = match answer.bearing {
                Bearing::Input(digest) => placed.get(&digest),
                _ => placed.values().find(|it| it.answer.json == answer.json),
            };
            if let Some(module) = found {
                sources.coverage_maps.extend(self.server.coverage_map(&module.definition));
                sources
                    .modules
                    .extend((module.piece != PRELUDE_PIECE).then(|| self.mapped(module)));
            }
        }
        sources
    }

    fn mapped(&self, Placed { definition, piece, lines, .. }: &Placed) -> MappedModule {
        let code = self.server.definitions.code(definition);
        MappedModule {
            name: definition.name.clone(),
            piece: piece.clone(),
            lines: *lines,
            mappings: code.module.mappings.clone(),
            source: code.source.clone(),
        }
    }

    fn mapped_boot(&self) -> MappedModule {
        let (name, piece) = (BOOT.into(), PRELUDE_PIECE.into());
        MappedModule { name, piece, lines: self.boot, mappings: String::new(), source: None }
    }
}

impl SourceMaps for Program<'_> {
    fn module_at(&self, piece: &str, line: u32) -> Option<MappedModule> {
        if piece == PRELUDE_PIECE && self.boot.holds(line) {
            return Some(self.mapped_boot());
        }
        let placed = self.placed.read().unwrap();
        placed
            .values()
            .find(|it| it.lines.holds(line) && it.piece == piece)
            .map(|it| self.mapped(it))
    }

    fn text_of(&self, piece: &str) -> Option<String> {
        let placed = self.placed.read().unwrap();
        let answer = &placed.values().find(|it| it.piece == piece)?.answer;
        let Address(_, Carrier::Text(text), _) = serde_json::from_str(&answer.json).ok()? else {
            return None;
        };
        Some(text)
    }
}
