"""What a large suite costs under Bazel, with a remote cache on loopback."""

import json
import os
import shutil

from . import workloads
from .measure import BenchError
from .session import REPOSITORY, Bench, header, output_of, row, seconds

FEATURES = 25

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

    output_of("cargo", "build", "--release", "--locked", "--workspace", "--example", "bazel_costs")
    examples = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "release/examples"
    edited = f"f1/m{workloads.MODULES_PER_FEATURE}.ts"
    costs = json.loads(output_of(examples / "bazel_costs", project, edited, str(bench.rounds)))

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
