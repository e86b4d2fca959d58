//! Times `bazel test //...` in a module, for `scripts/bench`, and prints the figures as JSON.
//!
//! Its arguments are the module's folder, a file there to edit, and the number of edits.

use std::{env, fs, path::Path, time::Instant};

use argus_e2e::bazel::{Bazel, RemoteServer, Server};
use serde_json::{Value, json};

fn measure(server: &Server, remote: &RemoteServer) -> Value {
    let (stored, started) = (remote.stored_bytes(), Instant::now());
    let run = server.test(&[&format!("--remote_cache={}", remote.url), "//..."]);
    let seconds = started.elapsed().as_secs_f64();
    run.exits(0);
    json!({
        "seconds": seconds,
        "tests": run.executed("TestRunner").len(),
        "cacheMisses": run.spawns.iter().filter(|it| it.runner != "remote cache hit").count(),
        "uploadedBytes": remote.stored_bytes() - stored,
    })
}

#[expect(clippy::print_stdout, reason = "the figures are the output")]
fn main() {
    let [folder, file, edits] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        panic!("usage: bazel_costs FOLDER FILE EDITS");
    };
    let (folder, remote) = (Path::new(folder), RemoteServer::start());
    let (file, server) = (folder.join(file), Server::start(Bazel::newest(), folder));
    let cold = measure(&server, &remote);

    let original = fs::read_to_string(&file).unwrap();
    let edit = |revision: u32| {
        fs::write(&file, format!("{original}export const revision = {revision};\n")).unwrap();
        measure(&server, &remote)
    };
    let edited: Vec<_> = (0..edits.parse().unwrap()).map(edit).collect();
    drop(server);

    let cached = measure(&Server::start(Bazel::newest(), folder), &remote);
    println!("{}", json!({ "cold": cold, "edited": edited, "cached": cached }));
}
