"""Builds the VMs of a release, each with Argus's host."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import licences
from .project import REPOSITORY, TOOL_CACHE, read_json, run

HERMES = "https://github.com/facebook/hermes.git"
FOLDER = TOOL_CACHE / "release"
TRAINING_APP = REPOSITORY / "fixtures/react-native-app"
CLANG = {"CC": "clang", "CXX": "clang++"}


@dataclass(frozen=True)
class Vm:
    release: str
    engine: str
    binary: Path
    licences: str


def build_vms(binaries: Path) -> list[Vm]:
    return [build_vm(binaries, row["tag"]) for row in read_json(REPOSITORY / "release/hermes.json")]


def build_vm(binaries: Path, tag: str) -> Vm:
    source = FOLDER / tag
    if not source.exists():
        partial = FOLDER / "clone.partial"
        shutil.rmtree(partial, ignore_errors=True)
        run("git", "clone", "--quiet", "--depth=1", "--branch", tag, HERMES, partial)
        partial.rename(source)
    vm = build_fastest(binaries, f"file://{source}#{tag}", tag)
    info, binary = vm["info"], Path(vm["path"])
    if not info.get("host"):
        # The next attempt must build it again, in case the compiler was only killed.
        shutil.rmtree(binary.parent)
        sys.exit(f"error: Argus's host does not compile with {tag}; the build's log has the cause")
    return Vm(info["release"], info["engine"], binary, licences.of_hermes(source))


def build_fastest(binaries: Path, source: str, name: str) -> Any:
    """On Linux, that is Clang's, guided by a profile. Without one, Clang is no faster than GCC."""
    if sys.platform != "linux":
        return provision(binaries, source, FOLDER / "home", {})
    # It is kept with the VMs, so that a second attempt trains none of them again.
    profile = FOLDER / "home/vms" / f"{name}.profdata"
    if not profile.exists():
        train(binaries, source, profile)
    flags = {"CXXFLAGS": f"-fprofile-use={profile} -flto=thin", "LDFLAGS": "-fuse-ld=lld"}
    return provision(binaries, source, FOLDER / "home", CLANG | flags)


def train(binaries: Path, source: str, profile: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        counts, app = Path(scratch, "counts"), Path(scratch, "app")
        flags = {"CXXFLAGS": f"-fprofile-generate={counts} -DARGUS_HOST_IN_TRAINING"}
        vm = provision(binaries, source, Path(scratch, "home"), CLANG | flags)
        shutil.copytree(TRAINING_APP, app)
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", folder=app)
        # A fork would count its parent's work again. An old VM may fail a test, and still trains.
        argus = [binaries / "argus", "--no-cache", "--no-sharing", "--hermes", vm["path"]]
        subprocess.run(argus, cwd=app, check=False)
        profile.parent.mkdir(parents=True, exist_ok=True)
        run("llvm-profdata", "merge", "--output", profile, *counts.iterdir())


def provision(binaries: Path, source: str, home: Path, variables: dict[str, str]) -> Any:
    """The adapter keeps what it builds in `home`, so a second call is quick."""
    described = FOLDER / "vm.json"
    FOLDER.mkdir(parents=True, exist_ok=True)
    flags = ["--provision", "--hermes-source", source, "--output", str(described)]
    # Either variable would offer a VM that was not built here.
    own = ["env", "-u", "ARGUS_HERMES", "-u", "ARGUS_HERMES_MANIFEST"]
    env = {"ARGUS_HOME": str(home), **variables}
    run(*own, binaries / "argus-provision", "--root", FOLDER, *flags, env=env)
    return read_json(described)
