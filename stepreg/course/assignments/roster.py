"""The class list: a column of ids, or an export from Canvas or Moodle as it is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from stepreg.course.assignments.records import EMAIL_HEADER, ID_HEADERS
from stepreg.course.assignments.spreadsheets import Spreadsheet, read_spreadsheet
from stepreg.course.variant import Stored
from stepreg.data.cells import tidy
from stepreg.errors import InputError

MAX_STUDENTS, MAX_TEXT = 20_000, 200

_NOT_STUDENTS = ("Points Possible", "Student, Test", "Test Student")


class Student(Stored):
    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  #: other ids from the same row
    canvas: str = ""  #: the number in the names of files from Canvas
    moodle: str = ""  #: the same from Moodle, which numbers students anew for each assignment

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


def read_roster(path: Path, encoding: str | None = None) -> tuple[list[Student], list[str]]:
    """The students in order, and notes on how the list was read."""
    sheet = read_spreadsheet(path, encoding)
    students: dict[str, Student] = {}
    notes = list(sheet.notes)
    for student in filter(None, students_of(sheet)):
        if student.id in students:
            _check_same(students[student.id], student, sheet.source)
            notes.append(f"{student.label} is listed twice, and gets one page.")
        students.setdefault(student.id, student)
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise InputError(f"{sheet.source} must list from 1 to {MAX_STUDENTS:,} students.")
    return list(students.values()), notes


def _check_same(first: Student, second: Student, source: str) -> None:
    if first != second:
        one, other = (each.name or each.email or "a student" for each in (first, second))
        raise InputError(
            f"In {source}, {one} and {other} both have the id '{first.id}'. "
            "Give each student an id of their own."
        )


def is_canvas(sheet: Spreadsheet) -> bool:
    starts = sheet.header[:2] == ["Student", "ID"] or sheet.header[1:3] == ["FirstName", "ID"]
    return starts and "Section" in sheet.header


def is_worksheet(sheet: Spreadsheet) -> bool:
    """Moodle's grading worksheet, in any language: "Participant 17", and two dates of change."""
    numbered = all(re.fullmatch(r"\D+\d+", cell) for cell in sheet.cells(sheet.header[0]))
    changes = [name.partition("(")[0] for name in sheet.header if name.endswith(")")]
    dated = len(changes) > len(set(changes)) and len(sheet.header) > 5
    return numbered and (dated or sheet.header[0] == "Identifier")


def students_of(sheet: Spreadsheet) -> Iterator[Student | None]:
    """The student of each row, or None for a row of Canvas's own."""
    canvas, worksheet = is_canvas(sheet), is_worksheet(sheet)
    ids, email = id_columns(sheet), _email_column(sheet)
    names = sheet.header[1:2] if worksheet else _name_columns(sheet)
    for number, row in enumerate(sheet.rows, 1):
        name = tidy(" ".join(row[column] for column in names))
        if name in _NOT_STUDENTS or (canvas and not row["ID"]):
            yield None
            continue
        known = list(dict.fromkeys(filter(None, (tidy(row[column]) for column in ids))))
        _check_row(known, name, f"Row {number} of {sheet.source}")
        yield Student(
            id=known[0],
            name=name,
            email=row[email] if email else "",
            aliases=tuple(known[1:]),
            canvas=row["ID"] if canvas else "",
            moodle=re.sub(r"\D", "", row[sheet.header[0]]) if worksheet else "",
        )


def id_columns(sheet: Spreadsheet) -> list[str]:
    """Every column that identifies a student, the best first."""
    columns = [*map(sheet.column, ID_HEADERS), _email_column(sheet)]
    if is_canvas(sheet) or is_worksheet(sheet):  # Students do not know the system's own number.
        own = "ID" if is_canvas(sheet) else sheet.header[0]
        columns = [*(column for column in columns if column != own), own]
    if not any(columns):
        raise InputError(
            f"{sheet.source} has no column of ids. Its first row should name the columns, and one "
            f"should be 'id'. They are now: {', '.join(sheet.header[:12])}."
        )
    return list(dict.fromkeys(filter(None, columns)))


def _email_column(sheet: Spreadsheet) -> str | None:
    addresses = (
        name
        for name in sheet.header
        if re.search("mail|correo|courriel", name.lower())
        and all("@" in c for c in sheet.cells(name))
    )
    return sheet.column(EMAIL_HEADER) or next(addresses, None)


def _name_columns(sheet: Spreadsheet) -> list[str]:
    first = sheet.column("(first|given|fore)names?")
    last = sheet.column("(last|family|sur)names?")
    whole = None if first or last else sheet.column("(full|student|your)?name", "student")
    others = [sheet.column("name")] if bool(first) != bool(last) else []
    columns = [first, *others, last, whole]
    return [column for column in columns if column]


def _check_row(ids: list[str], name: str, where: str) -> None:
    if not ids:
        raise InputError(f"{where} ({name[:60] or 'no name'}) has no id. Add one, or delete it.")
    if re.fullmatch(r"\d[.,]\d+[Ee]\+\d+", ids[0]):
        raise InputError(
            f"{where} has the id {ids[0]}: a spreadsheet has rounded it. Export the list again, "
            "or format the column as text."
        )
    if max(len(ids[0]), len(name)) > MAX_TEXT:
        raise InputError(f"{where} has an id or a name of over {MAX_TEXT} characters.")
