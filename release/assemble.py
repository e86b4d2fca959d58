"""Joins the shares: the npm launcher, the archive of the Bazel rules, and their registry entry."""

import base64
import hashlib
import shutil
import tempfile
from pathlib import Path

from .packages import pack_launcher
from .project import LAUNCHER, REPOSITORY, VERSION, prebuilts_manifest, read_json, run, write_json

MODULE = "rules_argus"
ARCHIVE = f"{MODULE}-{VERSION}.tar.gz"
OWN_MANIFEST = "tools/provision/prebuilts.json"


def assemble(output: Path, archive_url: str) -> None:
    shares = [read_json(path) for path in sorted((output / "shares").iterdir())]
    pack_launcher([share["node"] for share in shares], output / "npm")
    with tempfile.TemporaryDirectory() as name:
        rules = Path(name) / MODULE
        copy_checkout(rules)
        released = [entry for share in shares for entry in share["prebuilts"]]
        own = read_json(rules / OWN_MANIFEST)["prebuilts"]
        write_json(rules / OWN_MANIFEST, prebuilts_manifest(released + own))
        write_json(
            rules / "rules/released_tools.json", {"builds": [share["tools"] for share in shares]}
        )
        named = f'    name = "{MODULE}",\n'
        module = (rules / "MODULE.bazel").read_text()
        module = module.replace(named, f'{named}    version = "{VERSION}",\n', 1)
        (rules / "MODULE.bazel").write_text(module)
        run("tar", "-czf", output / ARCHIVE, "-C", name, MODULE)
    write_registry_entry(output, module, archive_url)


def copy_checkout(folder: Path) -> None:
    """The whole source goes in, so that a platform without prebuilt tools can build them."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in filter(None, names.split("\0")):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPOSITORY / name, folder / name, follow_symlinks=False)


def write_registry_entry(output: Path, module: str, archive_url: str) -> None:
    """`registry` has the layout of the Bazel Central Registry, and Bazel can use it as one."""
    entry = output / "registry/modules" / MODULE / VERSION
    digest = base64.b64encode(hashlib.sha256((output / ARCHIVE).read_bytes()).digest()).decode()
    source = {"integrity": f"sha256-{digest}", "strip_prefix": MODULE, "url": archive_url}
    write_json(entry / "source.json", source)
    (entry / "MODULE.bazel").write_text(module)
    shutil.copy(REPOSITORY / "release/presubmit.yml", entry)
    homepage = archive_url.partition("/releases/")[0]
    metadata = {
        "homepage": homepage,
        "maintainers": [],
        "repository": [homepage.replace("https://github.com/", "github:")],
        "versions": [VERSION],
        "yanked_versions": {},
    }
    write_json(entry.parent / "metadata.json", metadata)


def publish(output: Path, env: dict[str, str] | None = None) -> None:
    """The launcher goes last, so that nobody can install it before all that it needs is there."""
    launcher = output / "npm" / f"{LAUNCHER}-{VERSION}.tgz"
    others = sorted(set((output / "npm").iterdir()) - {launcher})
    for tarball in [*others, launcher]:
        run("npm", "publish", "--loglevel=warn", tarball, folder=output, env=env)
