"""Runs Argus and its peers side by side on the same work, and prints the ratios."""

import argparse
import os
import sys
from pathlib import Path

from . import bazel, peers, project, scale
from .measure import BenchError
from .session import REPOSITORY, Bench, header, output_of

PEER_CASES = {
    "react-native": peers.react_native,
    "heavy-app": project.heavy_app,
    "logic": peers.logic,
    "zod": peers.zod,
}
SCALE_CASES = {
    "scale": scale.scale,
    "long-file": scale.long_file,
    "bazel": bazel.bazel,
    "bazel-suites": bazel.shared_prelude,
}


def build() -> Path:
    output_of("cargo", "build", "--release", "--locked", "--workspace")
    return REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release"


def main() -> None:
    cases = PEER_CASES | SCALE_CASES
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--case", action="append", choices=cases, help="all by default")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each command")
    parser.add_argument("--hermes", type=Path, help="V1 from scripts/build-v1 by default")
    parser.add_argument("--binaries", type=Path, help="built from this checkout by default")
    parser.add_argument("--project", type=Path, help="measure this installed project instead")
    parser.add_argument("--setup-file", type=Path, help="its file to edit, which is put back")
    parser.add_argument(
        "selection", nargs="*", help="after --, which of its tests both runners take"
    )
    arguments = parser.parse_args()
    # Runners behave differently in CI, and watchers refuse to start there.
    os.environ["CI"] = "false"
    bench = Bench(
        binaries=(arguments.binaries or build()).resolve(),
        hermes=(arguments.hermes or Path(output_of("scripts/build-v1"))).resolve(),
        rounds=arguments.rounds,
    )
    wanted = arguments.case or ([] if arguments.project else cases)
    chosen = [case for case in cases if case in wanted]
    bench.describe()
    if arguments.project or PEER_CASES.keys() & chosen:
        header("Case", "Argus", "Peer", "Peer's figure", "Ratio")
    try:
        if arguments.project:
            folder = arguments.project.resolve()
            project.measure(bench, folder, arguments.selection, arguments.setup_file)
        for case in chosen:
            cases[case](bench)
    except BenchError as error:
        sys.exit(f"error: {error}")


main()
