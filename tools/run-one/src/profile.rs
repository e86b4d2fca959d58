//! Turns the trace of Hermes's sampling profiler into a `.cpuprofile` that names the sources.

use std::{collections::BTreeMap, path::Path};

use argus_core::names;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    inspector::file_url,
    remap::{Remapper, is_ours},
};

const ROOT: usize = 0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Trace {
    samples: Vec<Sample>,
    stack_frames: BTreeMap<String, Frame>,
}

#[derive(Deserialize)]
struct Sample {
    /// In microseconds.
    ts: String,
    /// The innermost frame.
    sf: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    /// `function(file:line:column)`, or a name such as `[Native] map`.
    name: String,
    parent: Option<u64>,
    func_line: Option<String>,
    func_column: Option<String>,
}

/// A function, as called from one chain of others.
struct Node {
    call_frame: Value,
    children: Vec<usize>,
}

/// The text of a profile, or why there is none. `root` is the folder from which modules are named.
pub(crate) fn profile_of(
    trace: &[u8],
    root: &Path,
    remapper: &Remapper<'_>,
) -> Result<String, String> {
    let trace: Trace = serde_json::from_slice(trace)
        .map_err(|error| format!("the VM wrote no trace that Argus can read: {error}"))?;
    Ok(convert(&trace, root, remapper).to_string())
}

/// The trace has a frame for each place in a function, and a profile one node for all of them.
fn convert(trace: &Trace, root: &Path, remapper: &Remapper<'_>) -> Value {
    let mut nodes = vec![Node { call_frame: call_frame("(root)", "", 0, 0), children: Vec::new() }];
    let mut node_of = BTreeMap::new();
    let frames = trace.stack_frames.iter().filter_map(|(id, it)| Some((id.parse().ok()?, it)));
    // A frame has a higher id than its caller.
    for (id, frame) in frames.collect::<BTreeMap<u64, _>>() {
        let Some(&parent) = frame.parent.and_then(|parent| node_of.get(&parent)) else {
            node_of.insert(id, ROOT);
            continue;
        };
        let call_frame = describe(frame, root, remapper);
        let siblings = &nodes[parent].children;
        let same = siblings.iter().copied().find(|&child| nodes[child].call_frame == call_frame);
        let node = same.unwrap_or(nodes.len());
        if same.is_none() {
            nodes[parent].children.push(node);
            nodes.push(Node { call_frame, children: Vec::new() });
        }
        node_of.insert(id, node);
    }

    let times: Vec<i64> = trace.samples.iter().map(|it| it.ts.parse().unwrap_or(0)).collect();
    let start = times.first().copied().unwrap_or(0);
    let earlier = [start].into_iter().chain(times.iter().copied());
    let deltas: Vec<_> = times.iter().zip(earlier).map(|(time, earlier)| time - earlier).collect();
    // The ids of a profile count from 1.
    let id_of = |sample: &Sample| node_of.get(&sample.sf).copied().unwrap_or(ROOT) + 1;
    let to_json = |(index, node): (usize, &Node)| {
        let children: Vec<_> = node.children.iter().map(|child| child + 1).collect();
        json!({ "id": index + 1, "callFrame": node.call_frame, "children": children })
    };
    json!({
        "nodes": nodes.iter().enumerate().map(to_json).collect::<Vec<_>>(),
        "startTime": start,
        "endTime": times.last().copied().unwrap_or(start),
        "samples": trace.samples.iter().map(id_of).collect::<Vec<_>>(),
        "timeDeltas": deltas,
    })
}

fn describe(frame: &Frame, root: &Path, remapper: &Remapper<'_>) -> Value {
    let (function, place) = frame.name.rsplit_once('(').unwrap_or((&frame.name, ""));
    let number = |text: &Option<String>| text.as_ref()?.parse().ok();
    let file = place.split(':').next().unwrap_or_default();
    let start = number(&frame.func_line).zip(number(&frame.func_column));
    // A module's own function starts on the line before its code.
    let locate = |(line, column)| {
        let module = || Some((remapper.locate(file, line + 1, 1)?, true));
        remapper.locate(file, line, column).map(|it| (it, false)).or_else(module)
    };
    let Some((location, is_module)) = start.and_then(locate) else {
        return call_frame(function, "", 0, 0);
    };
    let url = if is_ours(&location.path) {
        location.path.clone()
    } else {
        file_url(root, &location.path)
    };
    if is_module {
        let name = names::package_of(&location.path).unwrap_or(&location.path);
        return call_frame(&format!("(load {name})"), &url, 1, 1);
    }
    call_frame(function, &url, location.line, location.column)
}

/// Lines and columns count from 1 here, and from 0 in the profile, where -1 is none.
fn call_frame(function: &str, url: &str, line: u32, column: u32) -> Value {
    json!({
        "functionName": function, "scriptId": "0", "url": url,
        "lineNumber": i64::from(line) - 1, "columnNumber": i64::from(column) - 1,
    })
}
