//! Times `bazel test //...` in a module, for `scripts/bench`, and prints the figures as JSON.
//!
//! Its arguments are the module's folder, the number of edits, and a shell command that makes one
//! there. The command gets the edit's number as `$1`.

use std::{env, path::Path, process::Command, time::Instant};

use argus_e2e::{
    Run,
    bazel::{Bazel, RemoteServer, Server},
};
use serde_json::{Value, json};

fn measure(server: &Server, remote: &RemoteServer) -> Value {
    let (stored, started) = (remote.stored_bytes(), Instant::now());
    let run = server.test(&[&format!("--remote_cache={}", remote.url), "//..."]);
    let seconds = started.elapsed().as_secs_f64();
    run.exits(0);
    json!({
        "seconds": seconds,
        "tests": run.executed("TestRunner").len(),
        "preludes": run.executed("ArgusCompile").len(),
        "cacheMisses": run.spawns.iter().filter(|it| it.runner != "remote cache hit").count(),
        "uploadedBytes": remote.stored_bytes() - stored,
    })
}

#[expect(clippy::print_stdout, reason = "the figures are the output")]
fn main() {
    let [folder, edits, script] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        panic!("usage: bazel_costs FOLDER EDITS COMMAND");
    };
    let (folder, remote) = (Path::new(folder), RemoteServer::start());
    let server = Server::start(Bazel::newest(), folder);
    let cold = measure(&server, &remote);

    let edit = |revision: u32| {
        let mut shell = Command::new("sh");
        shell.current_dir(folder).args(["-c", script, "edit", &revision.to_string()]);
        Run::of(&mut shell).exits(0);
        measure(&server, &remote)
    };
    let edited: Vec<_> = (0..edits.parse().unwrap()).map(edit).collect();
    drop(server);

    let cached = measure(&Server::start(Bazel::newest(), folder), &remote);
    println!("{}", json!({ "cold": cold, "edited": edited, "cached": cached }));
}
