"""Writes the projects that are measured, outside the checkout."""

import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from .measure import timed
from .session import REPOSITORY, TOOL_CACHE, cache_of, clear, jest_command

APP = REPOSITORY / "fixtures/react-native-app"
REACT_NATIVE_FILES = 60
LOGIC_FILES = 200
MODULES_PER_FEATURE = 50
TESTS_PER_FEATURE = 20

LOGIC_PEERS = {"jest": "29.7.0", "@swc/jest": "0.2.39", "@swc/core": "1.16.32", "bun": "1.5.0"}
HEAVY_PACKAGES = {
    "date-fns": "4.1.0",
    "i18next": "24.2.3",
    "lodash": "4.17.21",
    "moment-timezone": "0.5.48",
    "rxjs": "7.8.2",
    "validator": "13.15.15",
    "zod": "3.25.76",
}
ZOD_PACKAGES = {"zod-source": "npm:zod@3.25.76", "vitest": "3.2.4", "vite": "6.3.6"}


def write(folder: Path, name: str, text: str) -> None:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)


def fresh(name: str) -> Path:
    """An empty project with empty caches, which keeps the packages of the last run."""
    project = TOOL_CACHE / "bench" / name
    project.mkdir(parents=True, exist_ok=True)
    for entry in project.iterdir():
        if entry.is_symlink() or entry.is_file():
            entry.unlink()
        elif entry.name != "node_modules":
            clear(entry)
    for runner in ("argus", "jest"):
        clear(cache_of(project, runner))
    return project


def install(project: Path) -> None:
    subprocess.run(
        ["npm", "install", "--silent", "--no-audit", "--prefer-offline"], cwd=project, check=True
    )


def with_packages(name: str, packages: Mapping[str, str], **manifest: object) -> Path:
    project = fresh(name)
    write(project, "package.json", json.dumps({"devDependencies": packages, **manifest}))
    install(project)
    return project


def copy_of_app(name: str, more_packages: Mapping[str, str] | None = None) -> Path:
    project = fresh(name)
    shutil.copytree(APP, project, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    manifest = json.loads((APP / "package.json").read_text())
    manifest["dependencies"] |= more_packages or {}
    write(project, "package.json", json.dumps(manifest))
    install(project)
    return project


def heavy_app() -> Path:
    """The same 60 files, each of which also loads what a large app's modules import."""
    project = react_native("heavy-app", HEAVY_PACKAGES)
    imports = "".join(f"import '{name}';\n" for name in HEAVY_PACKAGES)
    write(project, "src/services.ts", imports)
    for test in project.glob("src/**/*.test.ts*"):
        if test.suffix != ".snap":
            test.write_text(f"import '@/services';\n{test.read_text()}")
    return project


def react_native(name: str = "react-native", packages: Mapping[str, str] | None = None) -> Path:
    """The fixture app, with its sources repeated as features until it has 60 test files."""
    project = copy_of_app(name, packages)
    sources = sorted(path for path in (APP / "src").rglob("*") if path.is_file())
    tests = [path for path in sources if path.match("*.test.ts*") and path.suffix != ".snap"]
    missing = REACT_NATIVE_FILES - len(tests)
    for copy in range(-(-missing // len(tests))):
        feature = f"feature{copy}"
        left_out = tests[missing - copy * len(tests) :]
        for source in sources:
            if source.suffix == ".snap" or source in left_out:
                continue
            target = project / "src" / feature / source.relative_to(APP / "src")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(as_feature(source.read_bytes(), feature))
    # The copies' snapshots are Jest's own.
    timed(jest_command(project, "--updateSnapshot"), project)
    return project


def as_feature(source: bytes, feature: str) -> bytes:
    moved = source.replace(b"'@/", f"'@/{feature}/".encode())
    # The setup file resets the one store and mocks the one native module.
    for shared in ("cart/store", "native/"):
        moved = moved.replace(f"'@/{feature}/{shared}".encode(), f"'@/{shared}".encode())
    return moved.replace(b"'./store'", b"'@/cart/store'")


def logic_module(index: int) -> str:
    return f"""
export interface Line{index} {{ price: number; quantity: number }}

export function total{index}(lines: readonly Line{index}[]): number {{
  return lines.reduce((sum, {{ price, quantity }}) => sum + price * quantity, {index});
}}

export function label{index}(line: Line{index}): string {{
  if (line.quantity < 0) throw new RangeError('negative quantity');
  return `${{line.quantity}} x ${{line.price}}`;
}}
"""


def logic_test(index: int, specifier: str) -> str:
    return f"""
import {{ label{index}, total{index} }} from '{specifier}';

describe('module {index}', () => {{
  test('totals', () => expect(total{index}([{{ price: 2, quantity: 3 }}])).toBe({index + 6}));
  test('labels', () => {{
    expect([{{ price: 2, quantity: 3 }}].map(label{index})).toEqual(['3 x 2']);
  }});
  test('refuses', () => {{
    expect(() => label{index}({{ price: 1, quantity: -1 }})).toThrow('negative');
  }});
  test('waits', async () => expect(await Promise.resolve(total{index}([]))).toBe({index}));
}});
"""


def logic() -> Path:
    config = {"transform": {r"\.ts$": "@swc/jest"}}
    project = with_packages("logic", LOGIC_PEERS, jest=config)
    for index in range(LOGIC_FILES):
        write(project, f"src/m{index}.ts", logic_module(index))
        write(project, f"src/m{index}.test.ts", logic_test(index, f"./m{index}"))
    return project


def zod(left_out: list[str]) -> Path:
    """zod's own tests, from the sources in its npm package."""
    project = with_packages("zod", ZOD_PACKAGES)
    shutil.copytree(project / "node_modules/zod-source/src", project / "src")
    clear(project / "src/v3/benchmarks")
    for name in left_out:
        (project / name).unlink()
    entries = ("v3", "v4/core", "v4-mini", "v4")
    aliases = {f"zod/{entry}": str(project / "src" / entry / "index.ts") for entry in entries}
    config = {"resolve": {"alias": aliases}, "test": {"include": ["src/**/*.test.ts"]}}
    write(project, "vitest.config.mjs", f"export default {json.dumps(config)};")
    return project


def features(name: str, count: int) -> Path:
    """Each feature has 50 modules behind a barrel, and 20 tests. All import the first one too."""
    project = fresh(name)
    write(project, "package.json", "{}")
    for feature in range(count):
        indexes = range(feature * MODULES_PER_FEATURE, (feature + 1) * MODULES_PER_FEATURE)
        for index in indexes:
            write(project, f"f{feature}/m{index}.ts", logic_module(index))
        barrel = [f"export * from './m{index}';" for index in indexes]
        barrel += ["export * as shared from '../f0';"] if feature else []
        write(project, f"f{feature}/index.ts", "\n".join(barrel))
        for index in indexes[:TESTS_PER_FEATURE]:
            write(project, f"f{feature}/m{index}.test.ts", logic_test(index, "./index"))
    return project
