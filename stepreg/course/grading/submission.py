"""One thing that was handed in: a file, or a row of a spreadsheet."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

from stepreg.course.lms.downloads import Uploader

FileStatus: TypeAlias = Literal[
    "graded", "duplicate", "superseded", "conflict", "wrong-id", "unknown-student",
    "wrong-assignment", "corrupt", "not-answers", "empty", "ignored",
]  # fmt: skip


@dataclass
class Submission:
    """It starts as `graded` if its answers can be read, and each later check may say otherwise."""

    name: str
    status: FileStatus = "graded"
    note: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    uploader: Uploader | None = None
    owner: str | None = None  #: the student who handed it in
    claims: str | None = None  #: the id written in it
    paper: str | None = None  #: the student whose questions it answers
    saved: datetime | int | None = None  #: when; of a form's response, its row
    is_typed_in: bool = False
    doubts: list[str] = field(default_factory=list)

    def reject(self, status: FileStatus, note: str) -> Submission:
        self.status, self.note = status, note
        return self
