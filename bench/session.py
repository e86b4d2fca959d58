"""What every case needs: the binaries, the runners' command lines, and the table."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .measure import Contender, jest_verdicts, nothing

REPOSITORY = Path(__file__).resolve().parent.parent
TOOL_CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "argus-dev"
WORKERS = 2


def output_of(*command: str | Path, folder: Path = REPOSITORY) -> str:
    done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True)
    return done.stdout.strip()


def cache_of(project: Path, runner: str) -> Path:
    """Outside the project, where no runner's watcher or crawler sees it."""
    return TOOL_CACHE / "bench" / f"{project.name}.{runner}-cache"


def clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def seconds(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.0f} ms"


def mebibytes(value: int) -> str:
    return f"{value / 2**20:.0f} MiB"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def ratio_row(case: str, peer: str, own_seconds: float, peer_seconds: float) -> None:
    ratio = f"{peer_seconds / own_seconds:.1f}x"
    row(case, seconds(own_seconds), peer, seconds(peer_seconds), ratio)


@dataclass(frozen=True)
class Bench:
    binaries: Path
    hermes: Path
    rounds: int

    def argus_command(self, project: Path, *arguments: str) -> list[str | Path]:
        return [
            self.binaries / "argus",
            f"--hermes={self.hermes}",
            f"--cacheDirectory={cache_of(project, 'argus')}",
            f"--maxWorkers={WORKERS}",
            *arguments,
        ]

    def argus(
        self, project: Path, *arguments: str, before: Callable[[], None] = nothing
    ) -> Contender:
        return reporting(self.argus_command(project, *arguments, "--ci", "--json"), project, before)

    def argus_output(self, project: Path, *arguments: str) -> str:
        return output_of(*self.argus_command(project, *arguments), folder=project)

    def describe(self) -> None:
        cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
        memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
        version = output_of(self.hermes, "--version").split("\n")
        hermes = "; ".join(line.strip() for line in version if "version:" in line or "host" in line)
        print(f"{cpu}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}")
        print(f"{output_of(self.binaries / 'argus', '--version')}; {hermes}")
        print(f"Node {output_of('node', '--version')}; medians of {self.rounds} runs")


def jest_command(project: Path, *arguments: str) -> list[str | Path]:
    return [
        "node",
        "node_modules/jest/bin/jest.js",
        f"--cacheDirectory={cache_of(project, 'jest')}",
        f"--maxWorkers={WORKERS}",
        *arguments,
    ]


def jest(project: Path, *arguments: str, before: Callable[[], None] = nothing) -> Contender:
    return reporting(jest_command(project, *arguments, "--ci", "--json"), project, before)


def reporting(
    command: list[str | Path], project: Path, before: Callable[[], None] = nothing
) -> Contender:
    """For any runner that takes `--outputFile` and writes Jest's JSON there."""
    report = TOOL_CACHE / "bench" / f"{project.name}.report.json"
    report.parent.mkdir(parents=True, exist_ok=True)
    command = [*command, f"--outputFile={report}"]
    return Contender(command, project, lambda: jest_verdicts(report), before)
