"""Makes a release of this checkout, publishes it on loopback, and uses it as a new user would."""

import json
import shutil
import socket
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import licences
from .assemble import ARCHIVE, assemble
from .project import (
    LAUNCHER,
    REPOSITORY,
    TARGET,
    TOOL_CACHE,
    read_json,
    run,
    this_platform,
    write_json,
)
from .share import pack_share, try_vm
from .vms import Vm

VERDACCIO = "verdaccio@6.1.6"
INSTALL_FLAGS = ["--no-audit", "--ignore-scripts"]
APP = REPOSITORY / "fixtures/react-native-app"
# The V1 of `scripts/build-v1` plays the part of the release that this app pins.
PINNED = "260318099.0.9"
# What `presubmit.yml` has the Bazel Central Registry test, from outside the module.
PRESUBMIT_TARGET = "@rules_argus//:example_tests"
STAND_IN_WARNING = "but the VM is Hermes"


def rehearse(scratch: Path) -> None:
    output = scratch / "release"
    make_release(scratch, output)
    app = scratch / "app"
    shutil.copytree(APP, app, ignore=shutil.ignore_patterns("node_modules"))
    run("npm", "ci", "--silent", "--prefer-offline", *INSTALL_FLAGS, folder=app)
    publish: list[str | Path] = ["scripts/release", "--output", output, "--publish"]
    with local_registry(scratch, refused=this_platform().package) as settings:
        print("The registry now refuses one upload, on purpose.", flush=True)
        check(fails(publish, settings), "a refused upload stops the release")
        check(fails(["npm", "view", "--silent", LAUNCHER], settings), "the launcher is held back")
    with local_registry(scratch) as settings:
        run(*publish, env=settings)
        user = {**settings, "ARGUS_HOME": str(scratch / "home")}
        use_with_npm(app, user)
        use_with_bazel(app, user, output)
    print("The rehearsal passed.")


def make_release(scratch: Path, output: Path) -> None:
    run("cargo", "build", "--release", "--locked", "--workspace", "--bins", "--example", "bazel")
    binary = Path(run("scripts/build-v1"))
    with tarfile.open(next(binary.parent.glob("*.crate"))) as crate:
        notices = [it for it in crate if licences.LICENCE_FILE.match(Path(it.name).name)]
        crate.extractall(scratch / "notices", notices, filter="data")
    vm = Vm(PINNED, "v1", binary, licences.of_hermes(scratch / "notices"))
    try_vm(TARGET / "release", vm)
    pack_share(TARGET / "release", [vm], output)
    assemble(output, (output / ARCHIVE).as_uri())


@contextmanager
def local_registry(scratch: Path, refused: str | None = None) -> Iterator[dict[str, str]]:
    """Gives the variables that make npm use it. It passes other packages on to the user's own."""
    tools = TOOL_CACHE / VERDACCIO
    program = tools / "node_modules/.bin/verdaccio"
    if not program.exists():
        run("npm", "install", "--silent", *INSTALL_FLAGS, "--prefix", tools, VERDACCIO)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    config = {
        "storage": str(scratch / "storage"),
        "max_body_size": "200mb",
        "web": {"enable": False},
        "log": {"type": "stdout", "level": "error"},
        "uplinks": {"usual": {"url": run("npm", "config", "get", "registry")}},
        "packages": {
            **({refused: {"access": "$all", "publish": "nobody"}} if refused else {}),
            f"{LAUNCHER}*": {"access": "$all", "publish": "$all"},
            "**": {"access": "$all", "proxy": "usual"},
        },
    }
    write_json(scratch / "registry.yaml", config)
    address = f"127.0.0.1:{port}"
    # npm publishes only with a token, and this registry takes any.
    (scratch / "npmrc").write_text(f"//{address}/:_authToken=rehearsal\n")
    command: list[str | Path] = [
        program,
        "--config",
        scratch / "registry.yaml",
        "--listen",
        address,
    ]
    with subprocess.Popen(command) as server:
        try:
            wait_for(server, port)
            settings = {
                "npm_config_registry": f"http://{address}/",
                "npm_config_userconfig": str(scratch / "npmrc"),
            }
            # npm reads both spellings, so neither may be left as the user set it.
            yield settings | {name.upper(): value for name, value in settings.items()}
        finally:
            server.kill()


def wait_for(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    sys.exit("error: the local registry did not start")


def check(is_true: bool, claim: str) -> None:
    if not is_true:
        sys.exit(f"error: the rehearsal expected that {claim}")


def fails(command: list[str | Path], env: dict[str, str]) -> bool:
    try:
        run(*command, env=env)
    except subprocess.CalledProcessError:
        return True
    return False


def use_with_npm(app: Path, user: dict[str, str]) -> None:
    install = ["install", "--save-dev", *INSTALL_FLAGS, "--loglevel=warn"]
    run("npm", *install, LAUNCHER, folder=app, env=user)
    report = json.loads(
        run("npx", "argus", "--ci", "--json", "--strict-engine", folder=app, env=user)
    )
    vm = report["testResults"][0]["argus"]["vm"]
    check(report["numPassedTests"] > 0, "the app's tests ran")
    check(vm["source"] == "a prebuilt" and vm["host"] is not None, "the packed VM ran them")


def use_with_bazel(app: Path, user: dict[str, str], output: Path) -> None:
    run("npx", "argus", "init", "--bazel", folder=app, env=user)
    check("override" not in (app / "MODULE.bazel").read_text(), "the module needs no checkout")
    bazel: list[str | Path] = [TARGET / "release/examples/bazel", f"--output_base={app}-output"]
    flags = [f"--registry={(output / 'registry').as_uri()}", "--noshow_progress"]
    # Cargo would fail with this, so no tool can come from a build.
    flags += ["--repo_env=RUSTC=false", f"--repository_cache={TOOL_CACHE / 'downloads'}"]
    try:
        run(*bazel, "test", *flags, "//...", PRESUBMIT_TARGET, folder=app, env=user)
        logs = list((app / "bazel-testlogs/hermes_tests").rglob("test.log"))
        check(len(logs) > 0, "Bazel ran the app's tests")
        check(not any(STAND_IN_WARNING in log.read_text() for log in logs), "no VM stood in")
        result = read_json(logs[0].parent / "test.outputs/argus-result.json")
        check(result["vm"]["engine"] == "v1", "the packed VM ran them")
    finally:
        run(*bazel, "clean", "--expunge", folder=app, env=user)
