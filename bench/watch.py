"""Times a watcher from a save to its verdict, in a real terminal."""

import os
import pty
import select
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .measure import BenchError

PATIENCE_SECONDS = 120
# Long enough for a watcher to finish whatever follows its verdict.
PAUSE_SECONDS = 1.0


def save_to_verdict(
    command: Sequence[str | Path],
    project: Path,
    last_line: bytes,
    save: Callable[[bool], None],
    rounds: int,
) -> float:
    """`save(works)` edits a file. A last, breaking edit shows that the verdicts are real."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        command, cwd=project, stdin=terminal, stdout=terminal, stderr=terminal
    ) as process:
        try:
            read_until(screen, last_line)
            times = []
            for works in [True] * (rounds + 1) + [False]:
                while select.select([screen], [], [], PAUSE_SECONDS)[0]:
                    os.read(screen, 65536)
                started = time.perf_counter()
                save(works)
                shown = read_until(screen, last_line)
                times.append(time.perf_counter() - started)
                if (b"FAIL" in shown) == works:
                    raise BenchError(f"{command} gave the wrong verdict:\n{shown!r}")
            return statistics.median(times[1:-1])
        finally:
            process.terminate()
            save(True)


def read_until(screen: int, text: bytes) -> bytes:
    shown = b""
    while text not in shown:
        if not select.select([screen], [], [], PATIENCE_SECONDS)[0]:
            raise BenchError(f"the watcher never printed {text!r}:\n{shown!r}")
        shown += os.read(screen, 65536)
    return shown
