"""Times commands, and checks that two runners give the same verdicts."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Verdicts = Counter[tuple[str, str, str]]

SETTLING_RUNS = 6


class BenchError(Exception):
    """The figures would mean nothing."""


@dataclass(frozen=True)
class Cost:
    """In seconds. `cpu` counts the whole process tree."""

    wall: float
    cpu: float


def nothing() -> None:
    pass


@dataclass(frozen=True)
class Contender:
    """A command that writes a report, and what to do before each run of it."""

    command: Sequence[str | Path]
    folder: Path
    read_verdicts: Callable[[], Verdicts]
    before: Callable[[], None] = field(default=nothing)

    def run(self) -> Cost:
        self.before()
        return timed(self.command, self.folder)


def timed(command: Sequence[str | Path], folder: Path) -> Cost:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            output.seek(0)
            tail = output.read().decode(errors="replace")[-4000:]
            raise BenchError(f"{command} exited {process.returncode} in {folder}:\n{tail}")
    return Cost(wall, usage.ru_utime + usage.ru_stime)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
    )


def race(contenders: Sequence[Contender], rounds: int, *, warm_up: bool = True) -> list[Cost]:
    """Each one's median. They take turns, so that a noisy moment falls on all of them."""
    costs: list[list[Cost]] = [[] for _ in contenders]
    for _ in range(rounds + warm_up):
        verdicts = []
        for contender, own in zip(contenders, costs, strict=True):
            own.append(contender.run())
            verdicts.append(contender.read_verdicts())
        for other in verdicts:
            if not other or other != verdicts[0]:
                difference = list((verdicts[0] - other) + (other - verdicts[0]))[:10]
                raise BenchError(f"the verdicts are empty or differ: {difference}")
    return [median(own[-rounds:]) for own in costs]


def settle(contender: Contender) -> None:
    """Argus optimises the packages that it uses most during a project's first few warm runs."""
    for _ in range(SETTLING_RUNS):
        contender.run()


def jest_verdicts(report: Path) -> Verdicts:
    """Reads a Jest-shaped report and removes it, so that no later run can pass on it."""
    files = json.loads(report.read_text())["testResults"]
    report.unlink()
    return Counter(
        (Path(file["name"]).name, test["title"], test["status"])
        for file in files
        for test in file["assertionResults"]
    )


def peak_memory(contender: Contender) -> int:
    """The process tree's greatest proportional set size, in bytes. Linux only."""
    quiet = subprocess.DEVNULL
    peak = 0
    with subprocess.Popen(
        contender.command, cwd=contender.folder, stdin=quiet, stdout=quiet, stderr=quiet
    ) as process:
        while process.poll() is None:
            peak = max(peak, tree_memory(process.pid))
            time.sleep(0.005)
    if process.returncode != 0:
        raise BenchError(f"{contender.command} exited {process.returncode}")
    return peak


def tree_memory(pid: int) -> int:
    process = Path(f"/proc/{pid}")
    try:
        own = (process / "smaps_rollup").read_text().partition("Pss:")[2].split()[0]
        children = " ".join(file.read_text() for file in process.glob("task/*/children"))
    except (OSError, IndexError):
        # It has just exited.
        return 0
    return int(own) * 1024 + sum(tree_memory(int(child)) for child in children.split())
