"""Running `assign` again: who is new, and what may have changed since the last time."""

from __future__ import annotations

import secrets

from stepreg.course.assignments.directory import Directory
from stepreg.course.assignments.naming import Namer
from stepreg.course.assignments.roster import Student
from stepreg.course.assignments.settings import Settings
from stepreg.course.assignments.store import Seat
from stepreg.errors import InputError
from stepreg.phrases import counted, some


def enrol(seats: list[Seat], roster: list[Student]) -> tuple[list[Seat], list[str]]:
    """Everyone who has a page already, then the newcomers; and notes."""
    listed = {student.id for student in roster}
    absent = {seat.id: seat for seat in seats if seat.id not in listed}
    seated, directory = {seat.id for seat in seats}, Directory(absent.values())
    renamed, newcomers = [], []
    unseated = [student for student in roster if student.id not in seated]
    for student, id in zip(unseated, directory.match(unseated), strict=True):
        if earlier := absent.pop(id or "", None):
            renamed.append(f"{student.id} is {earlier.id}")
        else:
            newcomers.append(student)
    _check_ids(newcomers, list(absent.values()))
    namer = Namer(seat.file for seat in seats)
    added = [Seat(**dict(s), file=namer.name(s.id), page=secrets.token_hex(6)) for s in newcomers]
    return [*seats, *added], _notes(renamed, list(absent))


def _check_ids(newcomers: list[Student], absent: list[Seat]) -> None:
    """A student whose id changed would get a second page, and be marked missing on the first."""
    directory = Directory(absent)
    for student in newcomers:
        if earlier := directory.by_name(student.name):
            raise InputError(
                f"{student.name} already has a page under the id '{earlier}', but is now listed "
                f"as '{student.id}'. Use the ids of the first list. If these are two people, "
                "list both."
            )


def _notes(renamed: list[str], absent: list[str]) -> list[str]:
    notes = [f"Students whose ids have changed keep their pages and first ids: {some(renamed)}."]
    gone = f"{counted(len(absent), 'student')} of an earlier list"
    kept = [f"This list leaves out {gone} ({some(absent)}). Their pages were kept."]
    return notes * bool(renamed) + kept * bool(absent)


def check_unchanged(before: Settings, now: Settings, folder: str) -> None:
    """Only the credit rules may change: everything else is on pages that may be out already."""
    changed = [name for name, value in now if name != "credit" and value != getattr(before, name)]
    if changed:
        raise InputError(
            f"The assignment's {' and '.join(changed)} changed after {folder} was made, and pages "
            "that may have been handed out are never altered. Undo the change to add late "
            "joiners, or give -o a new folder to start afresh."
        )
