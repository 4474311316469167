"""The npm packages that the site carries with it, so that it needs no other host."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from book import BOOK, BuildError

MODULES = BOOK / "node_modules"


def install(*, dev: bool = False) -> None:
    """Fetch the versions that package.json pins, unless they are here. `dev` adds the checkers."""
    manifest = _manifest(BOOK)
    pinned = manifest["dependencies"] | (manifest["devDependencies"] if dev else {})
    if all(_manifest(MODULES / name).get("version") == pinned[name] for name in pinned):
        return
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError(
            "The book needs Node.js to fetch MathJax and its fonts, and npm is not on the PATH. "
            "Install Node.js 20 or later from https://nodejs.org, then run this again."
        )
    dev = dev or any((MODULES / name).exists() for name in manifest["devDependencies"])  # keep them
    command = [npm, "install", "--no-audit", "--no-fund", "--include=dev" if dev else "--omit=dev"]
    if subprocess.run(command, cwd=BOOK, check=False).returncode:
        raise BuildError("npm could not fetch the packages in book/package.json: see above.")


def copy(package: str, patterns: list[str], folder: Path) -> None:
    """Copy a package's files that match the patterns, keeping their places within it."""
    for pattern in patterns:
        for file in (MODULES / package).glob(pattern):
            target = folder / file.relative_to(MODULES / package)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)


def _manifest(folder: Path) -> dict[str, Any]:
    file = folder / "package.json"
    return json.loads(file.read_text(encoding="utf-8")) if file.exists() else {}
