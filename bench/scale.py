"""How Argus's cost grows with the project."""

import itertools

from . import workloads
from .measure import peak_memory, race
from .session import Bench, cache_of, clear, header, mebibytes, row, seconds

SMALL, LARGE = 10, 100


def measure(bench: Bench, features: int) -> dict[str, float]:
    project = workloads.features(f"scale-{features}", features)
    revisions = itertools.count()

    def edit() -> None:
        index = workloads.MODULES_PER_FEATURE
        text = f"{workloads.logic_module(index)}export const revision = {next(revisions)};"
        workloads.write(project, f"f1/m{index}.ts", text)

    cases = {
        "Cold": bench.argus(project, before=lambda: clear(cache_of(project, "argus"))),
        "Warm, executed": bench.argus(project, "--rerun"),
        "Nothing changed": bench.argus(project),
        "One module edited": bench.argus(project, before=edit),
    }
    costs = race(list(cases.values()), bench.rounds, warm_up=False)
    times = {case: cost.wall for case, cost in zip(cases, costs, strict=True)}
    return {**times, "Peak memory": peak_memory(cases["Warm, executed"])}


def scale(bench: Bench) -> None:
    small, large = measure(bench, SMALL), measure(bench, LARGE)
    sizes = (
        f"{count * workloads.TESTS_PER_FEATURE} test files, "
        f"{count * workloads.MODULES_PER_FEATURE} modules"
        for count in (SMALL, LARGE)
    )
    header("Case", *sizes, "Growth")
    for case in small:
        values = (small[case], large[case])
        cells = (mebibytes(int(it)) if case == "Peak memory" else seconds(it) for it in values)
        row(case, *cells, f"{large[case] / small[case]:.1f}x")
