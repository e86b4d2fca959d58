//! Maps the VM's stack traces back to the sources. It cannot fail: what no map explains stays raw.

use std::{borrow::Cow, cell::RefCell, collections::HashMap};

use argus_core::{
    digest::Digest,
    frame::Thrown,
    names,
    ports::SourceMaps,
    program::{MappedModule, is_piece},
    result::{Excerpt, Failure, Location, StackFrame},
    stack::{Place, VmFrame, trailing_frames},
};
use sourcemap::SourceMap;

/// Starts the name of a framework file that is loaded as a setup file.
const SETUP_PREFIX: &str = "argus-setup:";

pub(crate) struct Remapper<'a> {
    maps: &'a dyn SourceMaps,
    modules: RefCell<Vec<Decoded>>,
    /// Logs and failures repeat the same few frames many times.
    seen: RefCell<HashMap<String, Option<StackFrame>>>,
}

struct Decoded {
    module: MappedModule,
    map: Option<SourceMap>,
}

impl<'a> Remapper<'a> {
    pub(crate) fn new(maps: &'a dyn SourceMaps) -> Self {
        Self { maps, modules: RefCell::default(), seen: RefCell::default() }
    }

    pub(crate) fn failure(&self, thrown: &Thrown) -> Failure {
        let stack = self.stack(&thrown.stack);
        let excerpt = locations(&stack).find_map(|location| self.excerpt(location));
        Failure { message: self.text(&thrown.message), stack, excerpt, hint: None }
    }

    /// The innermost place in `stack` that the project's own people wrote.
    pub(crate) fn call_site(&self, stack: &str) -> Option<Location> {
        locations(&self.stack(stack)).find(|place| names::is_first_party(&place.path)).cloned()
    }

    pub(crate) fn has_located_in(&self, name: &str) -> bool {
        self.modules.borrow().iter().any(|known| known.module.name == name)
    }

    /// Of the text that ran, for a first-party module that a stack has led to.
    pub(crate) fn source_digest(&self, name: &str) -> Option<Digest> {
        let modules = self.modules.borrow();
        let module = &modules.iter().find(|known| known.module.name == name)?.module;
        module.source.as_ref().map(Digest::of)
    }

    /// The innermost place in `site` that the project's own people wrote, or else in a package.
    pub(crate) fn caller(&self, site: &str) -> Option<Location> {
        let own = self.places(site).find(|place| names::is_first_party(&place.path));
        own.or_else(|| self.places(site).next())
    }

    /// The innermost place in `site` that lies in the module `name`.
    pub(crate) fn place_in(&self, name: &str, site: &str) -> Option<Location> {
        self.places(site).find(|place| place.path == name)
    }

    /// `site` is the top of a stack, so its last line may be cut short.
    fn places(&self, site: &str) -> impl Iterator<Item = Location> {
        site.lines().filter_map(|line| self.frame(VmFrame::parse(line)?)?.location().cloned())
    }

    /// Rewrites the frames that a message or a log quotes, and leaves all else as it is.
    pub(crate) fn text(&self, text: &str) -> String {
        let mut in_our_trace = false;
        let lines = text.split('\n').filter_map(|line| {
            let frame = VmFrame::parse(line).filter(|frame| match frame.place {
                Place::Code { file, .. } => piece(file).is_some(),
                Place::Native | Place::BuiltIn => in_our_trace,
                Place::Unknown => false,
            });
            in_our_trace = frame.is_some();
            let Some(frame) = frame else { return Some(Cow::Borrowed(line)) };
            let StackFrame::Source { function, location } = self.frame(frame)? else {
                return Some(Cow::Borrowed(line));
            };
            let head = &line[..line.len() - frame.text.len()];
            let place = format!("{}:{}:{}", location.path, location.line, location.column);
            Some(Cow::Owned(match function {
                Some(function) => format!("{head}{function} ({place})"),
                None => format!("{head}{place}"),
            }))
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// Where a position of the VM's is in the sources. In Argus's own code, it is the module's start.
    pub(crate) fn locate(&self, file: &str, line: u32, column: u32) -> Option<Location> {
        let index = self.module_at(piece(file)?, line)?;
        let decoded = &self.modules.borrow()[index];
        let start = || Location { path: decoded.module.name.clone(), line: 1, column: 1 };
        Some(decoded.locate(line, column).unwrap_or_else(start))
    }

    fn stack(&self, stack: &str) -> Vec<StackFrame> {
        trailing_frames(stack).into_iter().filter_map(|frame| self.frame(frame)).collect()
    }

    /// `None` for a frame of Argus or of the VM.
    fn frame(&self, frame: VmFrame<'_>) -> Option<StackFrame> {
        let mut seen = self.seen.borrow_mut();
        seen.entry(frame.text.to_owned()).or_insert_with(|| self.resolve(frame)).clone()
    }

    fn resolve(&self, frame: VmFrame<'_>) -> Option<StackFrame> {
        let raw = || Some(StackFrame::Raw(frame.text.to_owned()));
        let (file, line, column) = match frame.place {
            Place::Code { file, line, column } => (file, line, column),
            Place::Native | Place::BuiltIn => return None,
            Place::Unknown => return raw(),
        };
        let Some(index) = piece(file).and_then(|piece| self.module_at(piece, line)) else {
            return raw();
        };
        let decoded = &self.modules.borrow()[index];
        // Argus wrote a module that maps to nothing, such as one that throws a compiler's error.
        if is_ours(&decoded.module.name) || decoded.module.mappings.is_empty() {
            return None;
        }
        let function = frame.function.map(str::to_owned);
        let location = decoded.locate(line, column);
        location.map(|location| StackFrame::Source { function, location }).or_else(raw)
    }

    fn module_at(&self, piece: &str, line: u32) -> Option<usize> {
        let mut modules = self.modules.borrow_mut();
        if let Some(index) = modules.iter().position(|known| known.holds(piece, line)) {
            return Some(index);
        }
        modules.push(Decoded::new(self.maps.module_at(piece, line)?));
        Some(modules.len() - 1)
    }

    fn excerpt(&self, location: &Location) -> Option<Excerpt> {
        let modules = self.modules.borrow();
        let module = &modules.iter().find(|known| known.module.name == location.path)?.module;
        Excerpt::around(location, module.source.as_ref()?)
    }
}

impl Decoded {
    fn new(module: MappedModule) -> Self {
        let map = if is_ours(&module.name) { None } else { decode(&module) };
        Self { module, map }
    }

    fn holds(&self, piece: &str, line: u32) -> bool {
        self.module.piece == piece && self.module.lines.holds(line)
    }

    fn locate(&self, line: u32, column: u32) -> Option<Location> {
        let line = line.checked_sub(self.module.lines.first)?;
        let token = self.map.as_ref()?.lookup_token(line, column.saturating_sub(1))?;
        token.has_source().then_some(Location {
            path: self.module.name.clone(),
            line: token.get_src_line().checked_add(1)?,
            column: token.get_src_col().checked_add(1)?,
        })
    }
}

pub(crate) fn decode(module: &MappedModule) -> Option<SourceMap> {
    let json = serde_json::json!({
        "version": 3, "sources": [""], "names": [], "mappings": module.mappings,
    });
    SourceMap::from_slice(json.to_string().as_bytes()).ok()
}

fn locations(stack: &[StackFrame]) -> impl Iterator<Item = &Location> {
    stack.iter().filter_map(StackFrame::location)
}

/// The piece of the program that the VM calls `file`, if it is one.
fn piece(file: &str) -> Option<&str> {
    file.rsplit('/').next().filter(|name| is_piece(name))
}

pub(crate) fn is_ours(module: &str) -> bool {
    names::is_internal(module) || module.starts_with(SETUP_PREFIX)
}
