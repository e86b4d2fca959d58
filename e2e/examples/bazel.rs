//! Runs the Bazel that the tests use, with these arguments, for `scripts/release --rehearse`.

use std::{env, io, os::unix::process::CommandExt};

use argus_e2e::bazel::Bazel;

fn main() -> io::Result<()> {
    Err(Bazel::newest().command().args(env::args_os().skip(1)).exec())
}
