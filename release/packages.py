"""Packs the npm packages. As a program, it is `scripts/pack-npm`."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from .project import (
    LAUNCHER,
    REPOSITORY,
    TARGET,
    VERSION,
    read_json,
    run,
    this_platform,
    write_json,
)

Files = Mapping[str, Path | str]


def pack(manifest: Mapping[str, object], files: Files, output: Path) -> Path:
    """Each of `files` is a file to copy or a text to write. Gives the tarball."""
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_json(folder / "package.json", {**manifest, "version": VERSION})
        for path, content in {**files, "LICENSE": REPOSITORY / "LICENSE"}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copy(content, folder / path)
            else:
                (folder / path).write_text(content)
        return output / run("npm", "pack", "--silent", "--pack-destination", output, folder=folder)


def pack_binary(node_platform: str, files: Files, output: Path) -> Path:
    system, processor = node_platform.split("-")
    manifest = {
        "name": f"{LAUNCHER}-{node_platform}",
        "description": f"The {node_platform} binary of {LAUNCHER}",
        "license": "MIT",
        "os": [system],
        "cpu": [processor],
        "preferUnplugged": True,
    }
    return pack(manifest, files, output)


def pack_download(name: str, description: str, files: Files, output: Path) -> dict[str, object]:
    """For a package that Argus or Bazel fetches by its hash. Gives its keys in a manifest."""
    tarball = pack({"name": name, "description": description, "license": "MIT"}, files, output)
    sha256 = hashlib.sha256(tarball.read_bytes()).hexdigest()
    return {"npm": {"package": name, "version": VERSION}, "sha256": sha256}


def pack_launcher(node_platforms: list[str], output: Path) -> Path:
    binaries = {f"{LAUNCHER}-{each}": VERSION for each in node_platforms}
    files = {
        "README.md": REPOSITORY / "README.md",
        "bin/argus": REPOSITORY / "npm/bin/argus",
        "globals.d.ts": REPOSITORY / "tools/argus/assets/globals.d.ts",
    }
    manifest = read_json(REPOSITORY / "npm/package.json")
    return pack({**manifest, "optionalDependencies": binaries}, files, output)


def main(arguments: list[str]) -> None:
    output = Path(arguments[0] if arguments else TARGET / "npm").resolve()
    binaries = {name: Path(path) for name, _, path in (it.partition("=") for it in arguments[1:])}
    if not binaries:
        run("cargo", "build", "--release", "--locked", "--workspace", "--bin", "argus")
        binaries = {this_platform().node: TARGET / "release/argus"}
    for node_platform, binary in binaries.items():
        print(pack_binary(node_platform, {"bin/argus": binary}, output))
    print(pack_launcher(list(binaries), output))


if __name__ == "__main__":
    main(sys.argv[1:])
