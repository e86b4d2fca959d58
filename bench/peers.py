"""Argus against Jest, Vitest and Bun, on the same files."""

import itertools
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from . import workloads
from .measure import Contender, Cost, Verdicts, peak_memory, race, settle
from .session import (
    WORKERS,
    Bench,
    cache_of,
    clear,
    jest,
    jest_command,
    mebibytes,
    output_of,
    ratio_row,
    reporting,
    row,
)
from .watch import save_to_verdict

COMPONENT = "src/components/ProductRow.tsx"
COMPONENT_TEST = "src/components/ProductRow.test.tsx"

ZOD_LEFT_OUT = [
    # These need Node's modules or the File API.
    "src/v3/tests/string.test.ts",
    *(f"src/v4/classic/tests/{name}.test.ts" for name in ("string", "error", "file", "datetime")),
    # In these a verdict differs on Hermes, so the two runners would not do the same work.
    "src/v3/tests/readonly.test.ts",
    *(f"src/v4/classic/tests/{name}.test.ts" for name in ("index", "json", "to-json-schema")),
    *(f"src/v4/mini/tests/{name}.test.ts" for name in ("index", "string")),
]


def react_native(bench: Bench) -> None:
    project = workloads.react_native()
    original = (project / COMPONENT).read_text()
    revisions = itertools.count()

    def edit(works: bool = True) -> None:
        text = original if works else original.replace("Sold out", "Gone")
        (project / COMPONENT).write_text(f"{text}\nexport const revision = {next(revisions)};\n")

    def compare(case: str, peer: str, *contenders: Contender, warm_up: bool = True) -> list[Cost]:
        own, other = race(contenders, bench.rounds, warm_up=warm_up)
        ratio_row(case, peer, own.wall, other.wall)
        return [own, other]

    compare(
        "Cold",
        "Jest, cold",
        bench.argus(project, before=lambda: clear(cache_of(project, "argus"))),
        jest(project, before=lambda: clear(cache_of(project, "jest"))),
        warm_up=False,
    )
    executed = bench.argus(project, "--rerun")
    settle(executed)
    _, warm = compare("Warm, every test executed", "Jest, warm", executed, jest(project))
    (unchanged,) = race([bench.argus(project)], bench.rounds * 3)
    ratio_row("Nothing changed", "Jest, warm", unchanged.wall, warm.wall)
    own, peer = peak_memory(executed), peak_memory(jest(project))
    row("Peak memory, warm", mebibytes(own), "Jest, warm", mebibytes(peer), f"{peer / own:.1f}x")
    compare(
        "With coverage, warm, executed",
        "Jest, warm",
        bench.argus(project, "--coverage", "--rerun"),
        jest(project, "--coverage"),
    )
    compare(
        "Edit one component, run its test file",
        "Jest, warm",
        bench.argus(project, COMPONENT_TEST, before=edit),
        jest(project, COMPONENT_TEST, before=edit),
    )
    watchers = [
        (bench.argus_command(project, "--watchAll", COMPONENT_TEST), b"VM:"),
        (jest_command(project, "--watchAll", COMPONENT_TEST), b"Ran all test suites"),
    ]
    own_wait, peer_wait = (
        save_to_verdict(command, project, last_line, edit, bench.rounds)
        for command, last_line in watchers
    )
    ratio_row("The same edit in watch mode", "Jest's watch", own_wait, peer_wait)


def logic(bench: Bench) -> None:
    project = workloads.logic()
    report = project.with_name("logic.report.xml")
    bun = project / "node_modules/.bin/bun"
    flags = [
        "--isolate",
        f"--parallel={WORKERS}",
        "--reporter=junit",
        f"--reporter-outfile={report}",
    ]
    contenders = [
        bench.argus(project, "--rerun"),
        jest(project),
        Contender([bun, "test", *flags], project, lambda: junit_verdicts(report)),
    ]
    settle(contenders[0])
    own, with_jest, with_bun = race(contenders, bench.rounds)
    case = f"{workloads.LOGIC_FILES} logic files, warm, executed"
    ratio_row(case, "Jest with @swc/jest", own.wall, with_jest.wall)
    ratio_row(case, f"Bun {output_of(bun, '--version')}", own.wall, with_bun.wall)
    row(f"{case}: CPU for each", f"{own.cpu / workloads.LOGIC_FILES * 1000:.1f} ms", "", "", "")


def junit_verdicts(report: Path) -> Verdicts:
    cases = list(ElementTree.parse(report).iter("testcase"))
    report.unlink()
    return Counter(
        (Path(case.attrib["file"]).name, case.attrib["name"], "failed" if len(case) else "passed")
        for case in cases
    )


def zod(bench: Bench) -> None:
    project = workloads.zod(ZOD_LEFT_OUT)
    vitest: list[str | Path] = ["node", "node_modules/vitest/vitest.mjs", "run", "--reporter=json"]
    workers = [f"--maxWorkers={WORKERS}", f"--minWorkers={WORKERS}"]
    contenders = [bench.argus(project, "--rerun"), reporting([*vitest, *workers], project)]
    settle(contenders[0])
    own, peer = race(contenders, bench.rounds)
    ratio_row("zod's suite, warm, executed", "Vitest", own.wall, peer.wall)
