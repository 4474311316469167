"""An exercise, as read from its file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from stepreg.course.authoring.body import PartSource, read_body
from stepreg.course.authoring.front import Entries, read_front
from stepreg.course.language.code import Code
from stepreg.errors import InputError

if TYPE_CHECKING:
    from stepreg.course.variant import Variant

FORMAT = 1
MAX_BYTES = 100_000

#: What describes one fit. The front matter describes the main one, and `fits` the others.
FIT_SETTINGS = (
    "data", "model", "weights", "without", "reduced", "given", "derived", "options", "labels"
)  # fmt: skip
SETTINGS = (
    "format", "title", "lesson", "topics", "level", "cases", "let", *FIT_SETTINGS, "fits",
    "require", "credit",
)  # fmt: skip
_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$\n?", re.S | re.M)


@dataclass(frozen=True, eq=False)
class Exercise:
    path: Path
    title: str
    lesson: int | None
    topics: tuple[str, ...]
    level: int
    front: Entries
    story: Code
    parts: tuple[PartSource, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    def draw(self, seed: int | str) -> Variant:
        """The variant for a seed: the same one every time."""
        from stepreg.course.drawing.draw import draw

        return draw(self, str(seed))


def read_exercise(path: Path) -> Exercise:
    whole = Code(text_of(path), str(path), 1)
    found = _FRONT.match(whole.text)
    if not found:
        raise whole.fault("An exercise starts with front matter between two lines of '---'.")
    front = read_front(whole.piece(found[1], found.start(1)))
    _check_format(front)
    front.only(SETTINGS)
    title = front.code("title")
    if not title or not title.text:
        raise front.place.fault("The front matter needs a title.")
    story, parts = read_body(whole.piece(whole.text[found.end() :], found.end()))
    topics = tuple(topic.text.lower() for topic in front.codes("topics"))
    lesson, level = _whole_number(front, "lesson", 999), _whole_number(front, "level", 3) or 1
    return Exercise(path, title.text, lesson, topics, level, front, story, tuple(parts))


def text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: this file may have at most {MAX_BYTES:,} bytes.")
        return path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    except UnicodeDecodeError:
        raise InputError(f"{path}: this is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _check_format(front: Entries) -> None:
    version = front.code("format")
    if version is None:
        raise front.place.fault(f"The front matter needs the line 'format: {FORMAT}'.")
    if version.text != str(FORMAT):
        raise version.fault(
            f"This stepreg reads format {FORMAT}, not {version.text}. A newer one may read it."
        )


def _whole_number(front: Entries, name: str, most: int) -> int | None:
    code = front.code(name)
    if code and not (re.fullmatch("[0-9]{1,3}", code.text) and 1 <= int(code.text) <= most):
        raise code.fault(f"{name} must be a whole number from 1 to {most}.")
    return int(code.text) if code else None
