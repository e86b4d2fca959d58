//! A piece: the code of some modules, without their slots and links. So its bytecode holds for as
//! long as that code does, whatever else changes.

use argus_core::{
    digest::Digest,
    names,
    program::{COMPILED_PIECE_PREFIX, Layout},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::emit::{Emitter, Place, TABLE_END, TABLE_START};
use crate::graph::{Graph, Node};

/// Smaller pieces cost more compiler processes, and larger ones more unused names in each VM.
const SMALL_BYTES: usize = 64 << 10;
const LARGE_BYTES: usize = 256 << 10;
/// Unoptimised bytecode tries a switch's cases in turn.
const MAX_MODULES: usize = 96;

/// Where one version of a module's code is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Location {
    /// The `key` of the module's record.
    pub(super) code: Digest,
    /// Of the piece's source.
    pub(super) piece: Digest,
    position: usize,
    first_line: u32,
    line_count: u32,
}

/// A location, with the number under which the VMs of this run find its piece.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub(super) number: usize,
    pub(super) location: Location,
}

impl Location {
    pub(super) fn place(&self) -> Place {
        let Self { piece, first_line, line_count, .. } = *self;
        Place { own_piece: Some(name_of(piece)), first_line, line_count }
    }
}

impl Reference {
    /// `PieceReference` in `framework-js/src/program.ts`.
    pub(super) fn to_json(self) -> Value {
        let Location { piece, position, first_line, .. } = self.location;
        json!([self.number, name_of(piece), position, first_line])
    }
}

/// What stack traces call the piece. A short name leaves room for more frames in a call site.
pub(super) fn name_of(piece: Digest) -> String {
    format!("{COMPILED_PIECE_PREFIX}{}.js", &piece.to_string()[..12])
}

/// Cuts modules, which are sorted by name, into the groups that become pieces. A piece ends with
/// a package where it can, since a test mostly needs all of a package or none.
pub(super) fn group<'a>(nodes: &[&'a Node]) -> Vec<Vec<&'a Node>> {
    let mut groups: Vec<Vec<&Node>> = Vec::new();
    let mut bytes = 0;
    for &node in nodes {
        let joins = |group: &&mut Vec<&Node>| {
            let last = &group[group.len() - 1].name;
            let is_same_package = names::package_of(last) == names::package_of(&node.name);
            let limit = if is_same_package { LARGE_BYTES } else { SMALL_BYTES };
            names::is_first_party(last) == names::is_first_party(&node.name)
                && group.len() < MAX_MODULES
                && bytes + node.record.code_bytes <= limit
        };
        if let Some(group) = groups.last_mut().filter(joins) {
            group.push(node);
            bytes += node.record.code_bytes;
        } else {
            groups.push(vec![node]);
            bytes = node.record.code_bytes;
        }
    }
    groups
}

/// The source of a piece, and where each of `nodes` is in it.
pub(super) fn write_piece(
    graph: &Graph<'_>,
    nodes: &[&Node],
    layout: Layout,
) -> (String, Vec<Location>) {
    let mut emitter = Emitter::default();
    let start = if layout == Layout::Segments { "module.exports=" } else { "" };
    emitter.push(&format!("{start}({TABLE_START}"));
    let mut places = Vec::new();
    for (position, node) in nodes.iter().enumerate() {
        places.push(emitter.define_factory(position, node, graph.code(node)));
    }
    let piece = Digest::of(&emitter.text);
    emitter.push(&format!("{TABLE_END})\n//# sourceURL={}\n", name_of(piece)));
    let locate = |(position, Place { first_line, line_count, .. })| {
        let node: &Node = nodes[position];
        Location { code: node.record.key, piece, position, first_line, line_count }
    };
    (emitter.text, places.into_iter().enumerate().map(locate).collect())
}
