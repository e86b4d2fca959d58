"""Argus against Jest on a whole project: the user's own, or one with a real app's packages."""

import itertools
from collections.abc import Sequence
from pathlib import Path

from . import workloads
from .measure import peak_memory, race, settle
from .session import Bench, cache_of, clear, jest, mebibytes, ratio_row, row

FILES_AFTER_EDIT = 3


def heavy_app(bench: Bench) -> None:
    project = workloads.heavy_app()
    measure(bench, project, [], project / "jest.setup.ts")


def measure(bench: Bench, project: Path, selection: Sequence[str], setup_file: Path | None) -> None:
    """Both runners get `selection`, and every test that it selects must pass under both."""
    name = project.name
    # One cold run each is enough, since it takes minutes.
    cold = [
        bench.argus(project, *selection, before=lambda: clear(cache_of(project, "argus"))),
        jest(project, *selection, before=lambda: clear(cache_of(project, "jest"))),
    ]
    own, peer = race(cold, 1, warm_up=False)
    ratio_row(f"{name}: cold", "Jest, cold", own.wall, peer.wall)

    executed = bench.argus(project, *selection, "--rerun")
    settle(executed)
    own, peer = race([executed, jest(project, *selection)], bench.rounds, warm_up=False)
    ratio_row(f"{name}: warm, executed", "Jest, warm", own.wall, peer.wall)
    row(f"{name}: peak memory, warm", mebibytes(peak_memory(executed)), "", "", "")
    if setup_file is not None:
        after_setup_edit(bench, project, selection, setup_file)


def after_setup_edit(bench: Bench, project: Path, selection: Sequence[str], file: Path) -> None:
    listed = bench.argus_output(project, *selection, "--listTests").splitlines()
    few = [
        "--runTestsByPath",
        *listed[:: max(1, len(listed) // FILES_AFTER_EDIT)][:FILES_AFTER_EDIT],
    ]
    original = file.read_bytes()
    revisions = itertools.count()

    def edit() -> None:
        file.write_bytes(original + f"\nglobalThis.revision = {next(revisions)};\n".encode())

    try:
        contenders = [bench.argus(project, *few, before=edit), jest(project, *few, before=edit)]
        own, peer = race(contenders, bench.rounds, warm_up=False)
    finally:
        file.write_bytes(original)
    case = f"{project.name}: edit a setup file, run {FILES_AFTER_EDIT} files"
    ratio_row(case, "Jest, warm", own.wall, peer.wall)
