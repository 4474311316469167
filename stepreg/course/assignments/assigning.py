"""From an assignment and a class list to a folder of pages."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from stepreg.course.assignments.enrolling import check_unchanged, enrol
from stepreg.course.assignments.naming import safe_name
from stepreg.course.assignments.page import student_page
from stepreg.course.assignments.printing import Printed, key_page, print_edition, printed
from stepreg.course.assignments.roster import read_roster
from stepreg.course.assignments.safe_csv import csv_file
from stepreg.course.assignments.settings import Assignment, read_assignment
from stepreg.course.assignments.sharing import each
from stepreg.course.assignments.store import Folder, Paper, Record, Seat, make_folder, seed_for
from stepreg.document.files import write_file
from stepreg.errors import InputError

OVERRIDE_COLUMNS = ("id", "part", "score", "file", "comment")


@dataclass(frozen=True)
class Assigned:
    folder: Folder
    record: Record
    added: int
    notes: list[str]


def assign(
    assignment_file: Path,
    roster_file: Path,
    output: Path,
    *,
    encoding: str | None = None,
    secret: str = "",
    workers: int = 1,
) -> Assigned:
    """Variants are stored before any page is written, so no page can be without its key."""
    assignment, folder = read_assignment(assignment_file), Folder(output)
    roster, notes = read_roster(roster_file, encoding)
    before = _record_so_far(assignment, folder, secret or secrets.token_hex(32))
    seats, changes = enrol(before.students, roster)
    if before.settings.credit != assignment.settings.credit:
        changes.append("The credit rules changed. They apply to everyone from the next grading.")
    record = before.model_copy(update={"students": seats, "settings": assignment.settings})
    newcomers = seats[len(before.students) :]
    make_folder(folder.paper_file(seats[0]).parent)
    each(partial(_draw, assignment, record.secret, folder), newcomers, "Drawing variants", workers)
    write_file(folder.record_file, record.model_dump_json(indent=1))
    _write_pages(record, folder, workers)
    return Assigned(folder, record, len(newcomers), notes + changes)


def _record_so_far(assignment: Assignment, folder: Folder, secret: str) -> Record:
    if folder.record_file.exists():
        record = folder.record()
        check_unchanged(record.settings, assignment.settings, str(folder.root))
        return record
    _check_unused(folder)
    return Record(
        name=safe_name(assignment.name),
        code=secrets.token_hex(6),
        secret=secret,
        settings=assignment.settings,
        points=assignment.points,
        students=[],
    )


def _check_unused(folder: Folder) -> None:
    if any(folder.pages.glob("*")):
        raise InputError(
            f"{folder.pages} holds pages, but their record {folder.record_file} is gone. Restore "
            "it from a copy, or give -o a new folder."
        )
    own = [path for path in folder.private.glob("*") if path.name != "variants"]
    if own or any(folder.for_students.glob("*")):
        raise InputError(f"{folder.root} holds other work. Give -o a new folder.")


def _draw(assignment: Assignment, secret: str, folder: Folder, seat: Seat) -> None:
    variants = [
        exercise.draw(seed_for(secret, seat.id, number))
        for number, exercise in enumerate(assignment.exercises, 1)
    ]
    write_file(folder.paper_file(seat), Paper(id=seat.id, variants=variants).model_dump_json())


def _write_pages(record: Record, folder: Folder, workers: int) -> None:
    make_folder(folder.pages)
    cover = record.model_copy(update={"students": []})  # It is sent to each worker many times.
    papers = each(partial(_write_page, cover, folder), record.students, "Writing pages", workers)
    write_file(folder.for_students / "print.html", print_edition(record, papers))
    write_file(folder.private / "key.html", key_page(record, papers))
    links = [[s.id, s.name, s.email, folder.page_file(s).name] for s in record.students]
    write_file(folder.private / "pages.csv", csv_file([["id", "name", "email", "page"], *links]))
    _write_once(folder.private / "answer-sheet.csv", _answer_sheet(record, papers))
    _write_once(folder.overrides, csv_file([OVERRIDE_COLUMNS]))


def _write_page(record: Record, folder: Folder, seat: Seat) -> Printed:
    paper = folder.paper(seat)
    if not folder.page_file(seat).exists():
        questions = [variant.question for variant in paper.variants]
        write_file(folder.page_file(seat), student_page(record, seat, questions))
    return printed(record, seat, paper)


def _answer_sheet(record: Record, papers: list[Printed]) -> str:
    fields = dict.fromkeys(field for paper in papers for field in paper.fields)
    columns = [f"q{number}{field}" for number, field in sorted(fields, key=lambda each: each[0])]
    blank = [""] * len(columns)
    return csv_file([["id", "name", *columns], *([s.id, s.name, *blank] for s in record.students)])


def _write_once(path: Path, text: str) -> None:
    """These files are the instructor's to fill in."""
    if not path.exists():
        write_file(path, text)
