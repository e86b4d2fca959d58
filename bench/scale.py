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


LONG_FILE_SIZES = (2_000, 20_000)
# Each has `COUNT` tests, and a stored snapshot for each of them.
LONG_FILES = {
    "Plain": "each((name) => test(name, check));",
    "Beside `test.only`": "test.only('one', () => {}); each((name) => test(name, check));",
    "Concurrent": "each((name) => test.concurrent(name, async () => check()));",
    "Retried once": "jest.retryTimes(1); each((name) => test(name, failingOnce()));",
}
LONG_FILE_HELPERS = """
const each = (declare) => { for (let i = 0; i < COUNT; i++) declare('t' + i); };
const check = () => expect(1).toMatchSnapshot();
const failingOnce = (runs = 0) => () => { check(); if (runs++ === 0) throw 'first'; };
"""


def time_long_file(bench: Bench, tests: str, count: int) -> float:
    project = workloads.fresh("long-file")
    workloads.write(project, "package.json", "{}")
    workloads.write(project, "a.test.js", f"const COUNT = {count};{LONG_FILE_HELPERS}{tests}")
    entries = "".join(f"\nexports[`t{index} 1`] = `1`;\n" for index in range(count))
    workloads.write(project, "__snapshots__/a.test.js.snap", f"// Jest Snapshot v1\n{entries}")
    return race([bench.argus(project, "--rerun")], bench.rounds)[0].wall


def long_file(bench: Bench) -> None:
    header("One file", *(f"{count} tests" for count in LONG_FILE_SIZES), "Growth")
    for case, tests in LONG_FILES.items():
        small, large = (time_long_file(bench, tests, count) for count in LONG_FILE_SIZES)
        row(case, seconds(small), seconds(large), f"{large / small:.1f}x")
