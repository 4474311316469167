"""The names that Canvas and Moodle give to the files in a download of submissions."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from stepreg.course.lms.packing import zipped

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?P<name>[^_ .]*)_(?P<late>LATE_|late_)?(?P<number>\d+)_(?:\d+_.|text\.html|link\.html)"
)


@dataclass(frozen=True)
class Uploader:
    system: str
    number: str
    name: str
    is_late: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({self.system.title()} number {self.number})".strip()


def uploader_of(path: str) -> Uploader | None:
    """The outermost name counts, since a student chooses the names inside it.

    >>> uploader_of("okaforada_LATE_4021_98765_hw1-007-answers-1.json")
    Uploader(system='canvas', number='4021', name='okaforada', is_late=True)
    >>> uploader_of("Ada Okafor_311_assignsubmission_file/answers.json").label
    'Ada Okafor (Moodle number 311)'
    """
    *folders, name = path.split("/")
    found = next(filter(None, map(_MOODLE.match, folders)), None)
    canvas = None if found else _CANVAS.match(name)
    if canvas and canvas["name"] != "anon":
        return Uploader("canvas", canvas["number"], canvas["name"], bool(canvas["late"]))
    found = found or _MOODLE.match(name)
    return Uploader("moodle", found["number"], found["name"]) if found else None


def moodle_feedback(pages: Mapping[Uploader, Path]) -> bytes:
    """A zip for "Upload multiple feedback files in a zip", which goes by participant number."""
    names = {re.sub(r"[^\w -]|_", " ", by.name) + f"_{by.number}": p for by, p in pages.items()}
    return zipped(
        {f"{n}_assignsubmission_file_feedback.html": p.read_bytes() for n, p in names.items()}
    )
