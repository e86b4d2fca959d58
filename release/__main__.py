"""Makes this machine's share of a release: the command, the Bazel tools and the VMs."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from .assemble import ARCHIVE, assemble
from .project import TARGET, VERSION
from .publish import publish, reserve_names
from .rehearse import rehearse
from .share import build_binaries, pack_share, try_vm
from .vms import build_vms


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/release", description=__doc__)
    parser.add_argument("--output", type=Path, default=TARGET / "dist", help="where the files go")
    parser.add_argument("--tag", help="stop unless this git tag names the checkout's version")
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--assemble", metavar="URL", help="join the shares, for this GitHub project")
    step.add_argument("--publish", action="store_true", help="publish the npm packages")
    step.add_argument("--reserve", action="store_true", help="take the names on npm, once")
    step.add_argument("--rehearse", action="store_true", help="try it all, and publish nothing")
    arguments = parser.parse_args()
    output = arguments.output.resolve()
    if arguments.tag not in (None, f"v{VERSION}"):
        sys.exit(f"error: the tag is {arguments.tag}, and Cargo.toml has the version {VERSION}")
    if arguments.rehearse:
        with tempfile.TemporaryDirectory() as scratch:
            rehearse(Path(scratch).resolve())
    elif arguments.assemble:
        assemble(output, f"{arguments.assemble}/releases/download/v{VERSION}/{ARCHIVE}")
    elif arguments.publish:
        publish(output)
    elif arguments.reserve:
        reserve_names()
    else:
        binaries = build_binaries()
        vms = build_vms(binaries)
        for vm in vms:
            try_vm(binaries, vm)
        pack_share(binaries, vms, output)


try:
    main()
except subprocess.CalledProcessError as error:
    sys.exit(f"{error.stdout or ''}error: {error}")
