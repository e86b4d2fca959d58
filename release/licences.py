"""The licences of the code that goes into a binary, as one text."""

import json
import re
from pathlib import Path

from .project import run

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|unlicense", re.IGNORECASE)
# On Linux these are linked into the VM.
SYSTEM_NOTICES = ["libicu-dev", "libc6-dev", "libstdc++6"]


def section(title: str, text: str) -> str:
    return f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n\n"


def files_among(paths: list[Path]) -> list[Path]:
    return sorted(path for path in paths if LICENCE_FILE.match(path.name) and path.is_file())


def of_crates(rust_target: str) -> str:
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    packages = json.loads(run(*command, f"--filter-platform={rust_target}"))["packages"]
    sections = []
    for package in sorted(packages, key=lambda each: (each["name"], each["version"])):
        if package["source"] is None:
            continue
        files = files_among(list(Path(package["manifest_path"]).parent.iterdir()))
        text = "\n".join(file.read_text(errors="replace") for file in files)
        authors = ", ".join(package["authors"]) or package["repository"]
        title = f"{package['name']} {package['version']} ({package['license']})"
        sections.append(section(title, text or f"By {authors}. The crate has no licence file."))
    return "".join(sections)


def of_hermes(source: Path) -> str:
    files = files_among(list(source.rglob("*")))
    titled = {f"Hermes: {file.relative_to(source)}": file for file in files}
    for package in SYSTEM_NOTICES:
        notice = Path("/usr/share/doc") / package / "copyright"
        if notice.exists():
            titled[package] = notice
    return "".join(
        section(title, file.read_text(errors="replace")) for title, file in titled.items()
    )
