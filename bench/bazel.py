"""What a large suite costs under Bazel, with a remote cache on loopback."""

import json
import os
import shlex
import shutil
from pathlib import Path
from typing import Any

from . import workloads
from .measure import BenchError
from .session import REPOSITORY, Bench, header, output_of, row, seconds

FEATURES = 25
SUITES = 10

SUITE_TEST = """
import { render, screen } from '@testing-library/react-native';
import { Text } from 'react-native';

test('renders', async () => {
  await render(<Text>Hello</Text>);
  expect(screen.getByText('Hello')).toBeTruthy();
});
"""

MODULE = """
bazel_dep(name = "rules_argus")
local_path_override(module_name = "rules_argus", path = {repository})
hermes = use_extension("@rules_argus//rules:extensions.bzl", "hermes")
hermes.binary(engine = "{engine}", label = "//:hermes")
{tools}
"""

BUILD = """
load("@rules_argus//rules:defs.bzl", "argus_library", "argus_test")

exports_files(["hermes"])
argus_library(name = "code", srcs = glob(["f*/*.ts"], exclude = ["f*/*.test.ts"]))
argus_test(name = "tests", srcs = glob(["f*/*.test.ts"]), engine = "{engine}", deps = [":code"])
"""


def costs_of(project: Path, edits: int, edit: str) -> Any:
    output_of("cargo", "build", "--release", "--locked", "--workspace", "--example", "bazel_costs")
    examples = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release/examples"
    return json.loads(output_of(examples / "bazel_costs", project, str(edits), edit))


def bazel(bench: Bench) -> None:
    project = workloads.features("bazel", FEATURES)
    shutil.copy(bench.hermes, project / "hermes")
    vm = project / "vm.json"
    output_of(bench.binaries / "argus-provision", "--hermes", bench.hermes, "--output", vm)
    engine = json.loads(vm.read_text())["info"]["engine"]
    tools = output_of("scripts/package-tools", "--from", bench.binaries, project / "tools.tar")
    module = MODULE.format(repository=json.dumps(str(REPOSITORY)), engine=engine, tools=tools)
    workloads.write(project, "MODULE.bazel", module)
    workloads.write(project, "BUILD.bazel", BUILD.format(engine=engine))

    edit = f'echo "export const revision$1 = 0;" >>f1/m{workloads.MODULES_PER_FEATURE}.ts'
    costs = costs_of(project, bench.rounds, edit)

    targets = FEATURES * workloads.TESTS_PER_FEATURE
    cold, cached = costs["cold"], costs["cached"]
    if cold["tests"] != targets or cached["tests"] != targets or cached["cacheMisses"]:
        raise BenchError(f"expected {targets} tests, run once and then all cached: {costs}")
    edits = sorted(costs["edited"], key=lambda cost: cost["seconds"])
    header(f"Bazel, {targets} targets", "Time", "Tests executed", "Uploaded per test")
    for case, cost in {
        "Cold, with the server's start": cold,
        "One module edited": edits[len(edits) // 2],
    }.items():
        uploaded = f"{cost['uploadedBytes'] / cost['tests'] / 1024:.0f} KiB"
        row(case, seconds(cost["seconds"]), str(cost["tests"]), uploaded)
    row("New server and output base, all from the cache", seconds(cached["seconds"]), "0", "")


def shared_prelude(bench: Bench) -> None:
    """Ten Bazel packages of React Native tests, with the targets that `argus sync` writes."""
    project = workloads.copy_of_app("bazel-suites")
    for test in list(project.glob("src/**/*.test.*")):
        test.unlink()
    for suite in range(SUITES):
        workloads.write(project, f"suite{suite}/BUILD.bazel", "")
        for name in ("a", "b"):
            workloads.write(project, f"suite{suite}/{name}.test.tsx", SUITE_TEST)
    argus = bench.binaries / "argus"
    output_of(argus, "init", "--bazel", "--rules", REPOSITORY, folder=project)
    tools = output_of(
        "scripts/package-tools", "--from", bench.binaries, project.with_suffix(".tar")
    )
    workloads.write(project, "MODULE.bazel", f"{(project / 'MODULE.bazel').read_text()}{tools}\n")

    edit = f"echo \"import 'ms';\" >>suite0/a.test.tsx && {shlex.quote(str(argus))} sync"
    costs = costs_of(project, 1, edit)
    cold, (edited,) = costs["cold"], costs["edited"]
    if (cold["preludes"], edited["preludes"], edited["tests"]) != (1, 0, 1):
        raise BenchError(f"expected one prelude, and then one test alone: {costs}")
    header(f"Bazel, {SUITES} React Native suites", "Time", "Preludes compiled", "Tests executed")
    for case, cost in {"Cold": cold, "A new import of a package in one test": edited}.items():
        row(case, seconds(cost["seconds"]), str(cost["preludes"]), str(cost["tests"]))
