"""One machine's share of a release: the command, the tools and the VMs for its platform."""

import json
from pathlib import Path

from . import licences
from .packages import Files, pack_binary, pack_prebuilt
from .project import (
    TARGET,
    VERSION,
    prebuilts_manifest,
    run,
    this_platform,
    write_json,
)
from .vms import Vm

TOOLS = ["argus-aggregate", "argus-bundle", "argus-test"]
LICENCES = "THIRD-PARTY-LICENSES.txt"
# The source-build adapter gives the VMs the same target.
OLDEST_MACOS = {"MACOSX_DEPLOYMENT_TARGET": "13.0"}


def build_binaries() -> Path:
    """Gives the folder that holds them."""
    target = this_platform().rust
    run("rustup", "target", "add", target)
    build = ["cargo", "build", "--release", "--locked", "--workspace"]
    run(*build, "--target", target, env=OLDEST_MACOS)
    return TARGET / target / "release"


def try_vm(binaries: Path, vm: Vm) -> None:
    run(binaries / "argus", "--no-cache", "--hermes", vm.binary, "fixtures/example")


def pack_share(binaries: Path, vms: list[Vm], output: Path) -> None:
    """Writes the packages to `npm`, and what the other machines must know of them to `shares`."""
    platform, packages = this_platform(), output / "npm"
    prebuilts = []
    for vm in vms:
        label = f"vm-{vm.release}-{platform.node}"
        files: Files = {"bin/hermes": vm.binary, LICENCES: vm.licences}
        download = pack_prebuilt(label, f"Hermes {vm.release} with Argus's host", files, packages)
        identity = {"release": vm.release, "engine": vm.engine, "platforms": [platform.name]}
        prebuilts.append({**identity, **download, "binary": "package/bin/hermes"})

    crates = licences.of_crates(platform.rust)
    files = {**{f"bin/{tool}": binaries / tool for tool in TOOLS}, LICENCES: crates}
    label = f"tools-{VERSION}-{platform.node}"
    tools = pack_prebuilt(label, "The binaries of Argus's Bazel rules", files, packages)

    manifest = json.dumps(prebuilts_manifest(prebuilts), indent=2)
    files = {
        "bin/argus": binaries / "argus",
        "bin/argus-prebuilts.json": manifest,
        LICENCES: crates,
    }
    pack_binary(platform.node, files, packages)
    share = {
        "node": platform.node,
        "prebuilts": prebuilts,
        "tools": {"platforms": [platform.name], **tools},
    }
    write_json(output / "shares" / f"{platform.name}.json", share)
