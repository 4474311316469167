"""Who handed in each file, and whether it is their own."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from stepreg.course.assignments.directory import Directory
from stepreg.course.assignments.store import Record
from stepreg.course.grading.submission import FileStatus, Submission


class Senders:
    def __init__(self, record: Record, directory: Directory, files: Sequence[Submission]) -> None:
        self.directory = directory
        self.seats = {seat.id: seat for seat in record.students}
        self.stems = {seat.file: seat.id for seat in record.students}
        self.saved_as = re.compile(rf"{re.escape(record.name)}-(.+)-answers")
        # A plain class list may hold the system's own numbers. If so, most files will show it.
        fits = [
            directory.by_id(f.uploader.number) == f.paper for f in files if f.uploader and f.paper
        ]
        self.numbers_are_ids = 2 * sum(fits) > len(fits)

    def identify(self, file: Submission) -> None:
        """The system knows best who sent a file; then its name; and last, what it says itself."""
        uploader = self._uploader(file)
        file.owner = (
            uploader or self._named_in(file.name) or self.directory.by_id(file.claims or "")
        )
        if file.status == "graded":
            self._check_contents(file)
        if file.status == "graded" and file.uploader and not uploader:
            self._check_stranger(file)

    def _uploader(self, file: Submission) -> str | None:
        if not (by := file.uploader):
            return None
        as_id = self.directory.by_id(by.number) if self.numbers_are_ids else None
        return (
            self.directory.by_number(by.system, by.number)
            or as_id
            or self.directory.by_name(by.name)
        )

    def _named_in(self, path: str) -> str | None:
        """A student's own folder, a file called after them, or the name that their page gives."""
        *folders, name = unicodedata.normalize("NFC", path).split("/")
        saved = self.saved_as.search(name)
        stems = [*reversed(folders), name.rpartition(".")[0], saved[1] if saved else ""]
        return next((self.stems[stem] for stem in stems if stem in self.stems), None)

    def _check_contents(self, file: Submission) -> None:
        if file.paper is None:
            status: FileStatus = "corrupt" if file.owner else "unknown-student"
            file.reject(status, f"It is not from any student's page. Its id is '{file.claims}'.")
        elif file.claims != file.paper:
            file.owner = file.owner or file.paper
            note = f"It was saved from {file.paper}'s page, and its id changed to '{file.claims}'."
            file.reject("wrong-id", note)
        elif file.owner != file.paper:
            file.reject("wrong-id", f"It carries the id of {self.seats[file.paper].label}.")

    def _check_stranger(self, file: Submission) -> None:
        """The uploader is not on the class list, at least not under that name or number."""
        assert file.uploader and file.owner
        by, seat = file.uploader, self.seats[file.owner]
        if self.numbers_are_ids or (by.system == "canvas" and seat.canvas):
            file.owner = None
            file.reject("wrong-id", f"It is {seat.label}'s, but {by.label} handed it in.")
        elif seat.name and by.name and seat.id not in self.directory.all_named(by.name):
            file.doubts.append(f"It was handed in under the name '{by.name}'.")
