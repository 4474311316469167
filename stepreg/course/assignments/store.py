"""An assignment's folder, and the record of what each student was asked."""

from __future__ import annotations

import hmac
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import ValidationError

from stepreg.course.assignments.roster import Student
from stepreg.course.assignments.settings import Settings
from stepreg.course.variant import Part, Stored, Variant
from stepreg.document.files import cannot_save
from stepreg.errors import InputError

Kept = TypeVar("Kept", bound=Stored)


class Seat(Student):
    """A student who has been given the assignment."""

    file: str  #: the name of their files, without the ending
    page: str  #: a random code that their page puts in its answer file


class Record(Stored):
    format: Literal[1] = 1
    name: str
    code: str  #: random and public: it tells this assignment's answer files from any other's
    secret: str  #: random and private: every seed comes from it
    settings: Settings
    points: list[float]  #: of each exercise
    students: list[Seat]

    @property
    def out_of(self) -> float:
        return sum(self.points)

    def answer_file(self, seat: Seat) -> str:
        return f"{self.name}-{seat.file}-answers.json"


class Paper(Stored):
    """One student's variants, whole, so that they are marked on what they were asked."""

    format: Literal[1] = 1
    id: str
    variants: list[Variant]


def seed_for(secret: str, student: str, exercise: int) -> str:
    message = f"{exercise}:{student}".encode("utf-8", "backslashreplace")
    return hmac.new(secret.encode("utf-8", "backslashreplace"), message, "sha256").hexdigest()


def part_points(part: Part, variant: Variant, points: float) -> float:
    """A part's share of what its exercise is worth."""
    return points * part.points / sum(each.points for each in variant.question.parts)


@dataclass(frozen=True)
class Folder:
    root: Path

    @property
    def for_students(self) -> Path:
        return self.root / "for-students"

    @property
    def pages(self) -> Path:
        return self.for_students / "pages"

    @property
    def private(self) -> Path:
        return self.root / "private"

    @property
    def results(self) -> Path:
        return self.root / "results"

    @property
    def record_file(self) -> Path:
        return self.private / "assignment.json"

    @property
    def overrides(self) -> Path:
        return self.private / "overrides.csv"

    def paper_file(self, seat: Seat) -> Path:
        return self.private / "variants" / f"{seat.file}.json"

    def page_file(self, seat: Seat) -> Path:
        return self.pages / f"{seat.file}.html"

    def record(self) -> Record:
        if not self.record_file.exists():
            raise InputError(
                f"{self.root} is not a folder that `stepreg assign` made: "
                f"there is no {self.record_file}."
            )
        return _load(Record, self.record_file)

    def paper(self, seat: Seat) -> Paper:
        paper = _load(Paper, self.paper_file(seat))
        if paper.id != seat.id:
            raise InputError(f"{self.paper_file(seat)} is not {seat.id}'s. Restore it from a copy.")
        return paper


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_save(path, error) from error


def _load(kind: type[Kept], path: Path) -> Kept:
    try:
        return kind.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Restore it from a copy.") from None
    except ValidationError as error:
        if any(fault["loc"][-1:] == ("format",) for fault in error.errors()):
            raise InputError(f"A newer stepreg wrote {path}. Upgrade stepreg.") from None
        raise InputError(f"{path} is damaged. Restore it from a copy.") from None
