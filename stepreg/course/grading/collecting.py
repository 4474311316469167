"""Everything that was handed in, from any number of folders, zips and spreadsheets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from stepreg.course.assignments.directory import Directory
from stepreg.course.assignments.spreadsheets import read_spreadsheet
from stepreg.course.assignments.store import Folder, Record
from stepreg.course.grading.answer_file import read_upload
from stepreg.course.grading.answer_sheet import read_answer_sheet
from stepreg.course.grading.scoring import field_names
from stepreg.course.grading.senders import Senders
from stepreg.course.grading.submission import Submission
from stepreg.course.grading.uploads import Upload, in_folder, in_zip, one_file
from stepreg.errors import InputError


def collect(
    sources: Sequence[Path],
    folder: Folder,
    record: Record,
    directory: Directory,
    encoding: str | None,
) -> tuple[list[Submission], list[str]]:
    pages = {seat.page: seat.id for seat in record.students}
    files: list[Submission] = []
    rows: list[Submission] = []
    notes: list[str] = []
    for source in sources:
        if (uploads := _uploads(source, folder)) is None:
            fields = field_names(folder.paper(record.students[0]))
            read, remarks = read_answer_sheet(read_spreadsheet(source, encoding), directory, fields)
            rows, notes = rows + read, notes + remarks
            continue
        prefix = f"{source.name}/" if len(sources) > 1 and source.suffix != ".json" else ""
        files += [read_upload(replace(u, name=prefix + u.name), record, pages) for u in uploads]
    if not (files or rows):
        raise InputError(f"There is nothing to mark in {', '.join(map(str, sources))}.")
    senders = Senders(record, directory, files)
    for file in files:
        if file.status != "ignored":
            senders.identify(file)
    return files + rows, notes


def _uploads(source: Path, folder: Folder) -> Iterable[Upload] | None:
    """None for a spreadsheet."""
    if not source.exists():
        raise InputError(f"There is no file or folder {source}.")
    if source.is_dir():
        return in_folder(source, lambda path: _is_ours(path, folder))
    if source.suffix.lower() == ".zip":
        return in_zip(source)
    return [one_file(source, source.name)] if source.suffix.lower() == ".json" else None


def _is_ours(path: Path, folder: Folder) -> bool:
    """The submissions may lie in or round the assignment's own folder."""
    names = (folder.for_students.name, folder.private.name, folder.results.name, ".results-")
    return path.name.startswith(names) and path.parent.samefile(folder.root)
