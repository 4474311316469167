"""Replacing the results folder whole or not at all, and never over the instructor's own work."""

from __future__ import annotations

import csv
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from stepreg.course.assignments.store import make_folder
from stepreg.document.files import write_file
from stepreg.errors import InputError

_SEAL = ".checksum"
_LITTER = (".", "~$", "Thumbs.db", "desktop.ini")


@dataclass
class Replacement:
    draft: Path  #: the folder to write the new results in
    note: str = ""


@contextmanager
def replacing(results: Path) -> Iterator[Replacement]:
    replacement = Replacement(results.with_name(f".results-{os.urandom(4).hex()}.part"))
    for left_behind in results.parent.glob(".results-*.part"):
        shutil.rmtree(left_behind, ignore_errors=True)
    make_folder(replacement.draft)
    try:
        yield replacement
        write_file(replacement.draft / _SEAL, _checksum(replacement.draft))
        _swap(replacement, results)
    except OSError as error:
        raise InputError(
            f"Cannot replace {results}: {error.strerror}. Close any of its files that are open, "
            "and grade again. The earlier results are as they were."
        ) from error
    finally:
        shutil.rmtree(replacement.draft, ignore_errors=True)


def _swap(replacement: Replacement, results: Path) -> None:
    """The old folder steps aside under a plain name, so even a power cut leaves it to be found."""
    if not results.exists():
        replacement.draft.rename(results)
        return
    reason = _worth_keeping(results, replacement.draft)
    names = (results.with_name(f"results-earlier-{number}") for number in count(1))
    earlier = next(name for name in names if not name.exists())
    try:
        results.rename(earlier)
        replacement.draft.rename(results)
    finally:
        if not results.exists():
            earlier.rename(results)
    if reason:
        replacement.note = f"The last results are kept in {earlier}, because {reason}."
    else:
        shutil.rmtree(earlier, ignore_errors=True)


def _worth_keeping(old: Path, new: Path) -> str:
    with suppress(OSError):
        if (old / _SEAL).read_bytes() == _checksum(old).encode():
            lost = _students(old, with_score=True) & _students(new, with_score=False)
            advice = (
                "they have marks that these lack. To grade in batches, give all batches at once"
            )
            return advice if lost else ""
    return "files there had been edited or added. Changes to marks belong in private/overrides.csv"


def _students(results: Path, with_score: bool) -> set[str]:
    with (results / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["status"] != "excused"]
    return {row["id"] for row in rows if bool(row["score"]) == with_score}


def _checksum(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.name.startswith(_LITTER):
            digest.update(os.fsencode(path.name) + path.read_bytes())
    return digest.hexdigest()
