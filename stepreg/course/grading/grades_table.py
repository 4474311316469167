"""The class's marks as a CSV file: a row for each student."""

from __future__ import annotations

from collections.abc import Sequence

from stepreg.course.assignments.points import points_text
from stepreg.course.assignments.safe_csv import csv_file
from stepreg.course.assignments.store import Record
from stepreg.course.grading.scoring import Grade, by_part


def grades_csv(record: Record, grades: Sequence[Grade]) -> str:
    exercises = [f"q{number}" for number in range(1, len(record.points) + 1)]
    parts = list(by_part(grades))
    header = ["id", "name", "status", "score", "out_of", "late", *exercises]
    rows = [_row(record, grade, parts) for grade in grades]
    return csv_file([[*header, *(f"q{name}" for name in parts), "file", "notes"], *rows])


def _row(record: Record, grade: Grade, parts: list[str]) -> list[str]:
    scores = {part.name: points_text(part.score) for part in grade.parts}
    return [
        grade.seat.id,
        grade.seat.name,
        grade.status,
        "" if grade.score is None else points_text(grade.score),
        points_text(record.out_of),
        "late" * grade.is_late,
        *(list(map(points_text, grade.exercises)) or [""] * len(record.points)),
        *(scores.get(name, "") for name in parts),
        grade.file.name if grade.file else "",
        " ".join(grade.notes),
    ]
