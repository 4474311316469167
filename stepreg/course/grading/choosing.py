"""Which of a student's files is marked, and what stands in the way if none can be."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from stepreg.course.grading.submission import Submission

#: Why a student has no mark, the gravest first, from the statuses of their files.
REASONS = {
    "conflict": "conflict",
    "wrong-id": "wrong-id",
    "wrong-assignment": "wrong-assignment",
    "corrupt": "corrupt",
    "not-answers": "corrupt",
}


@dataclass
class Choice:
    status: str
    file: Submission | None = None
    notes: list[str] = field(default_factory=list)  #: reasons for the instructor to take a look


def choose(files: Sequence[Submission], named: Submission | None = None) -> Choice:
    """`named` is the instructor's own choice, which settles every doubt."""
    sound = [file for file in files if file.status == "graded"]
    if named:
        for file in sound:
            file.reject("superseded", "The overrides name another file.")
        return Choice("graded", named.reject("graded", "The overrides name it."))
    chosen = _latest(_distinct(sound))
    troubled = [file for file in files if file.status in REASONS]
    if chosen is None:
        status = next((REASONS[s] for s in REASONS if any(f.status == s for f in files)), "missing")
        return Choice(status, None, [f"{file.name}: {file.note}" for file in troubled])
    others = [f"Also {file.name}: {file.note}" for file in troubled if file.status != "not-answers"]
    again = ["Several versions were handed in, and the latest was marked."]
    was_repeated = any(file.status == "superseded" for file in files)
    return Choice("graded", chosen, [*chosen.doubts, *again * was_repeated, *others])


def _distinct(files: list[Submission]) -> list[Submission]:
    """Without exact copies. If two people sent one student's work, neither copy is trusted."""
    files = _without_strangers(files)
    if len({(file.uploader.system, file.uploader.number) for file in files if file.uploader}) > 1:
        return _in_conflict(files, "More than one person handed in this student's work.")
    distinct: dict[object, Submission] = {}
    for file in sorted(files, key=lambda file: bool(file.uploader and file.uploader.is_late)):
        first = distinct.setdefault(frozenset(file.answers.items()), file)
        if first is not file:
            file.reject("duplicate", f"It has the same answers as {first.name}.")
            if first.saved and file.saved and type(first.saved) is type(file.saved):
                first.saved = max(first.saved, file.saved)
    return list(distinct.values())


def _without_strangers(files: list[Submission]) -> list[Submission]:
    """A file that came under another name cannot displace one under the student's own."""
    own = [file for file in files if file.uploader and not file.doubts]
    for file in files:
        if own and file.uploader and file.doubts:
            file.reject("wrong-id", " ".join(file.doubts))
    return [file for file in files if file.status == "graded"]


def _latest(files: list[Submission]) -> Submission | None:
    if len(files) < 2:
        return next(iter(files), None)
    times = [file.saved for file in files if file.saved]
    sheets = {file.name.rpartition(" row ")[0] for file in files if file.is_typed_in}
    comparable = len(times) == len(files) and len(set(map(type, times))) == 1 and len(sheets) < 2
    if not comparable or times.count(max(times)) > 1:
        _in_conflict(files, "The student has several versions, and none is clearly the latest.")
        return None
    latest = files[times.index(max(times))]
    for file in files:
        if file is not latest:
            file.reject("superseded", f"{latest.name} is later.")
    return latest


def _in_conflict(files: list[Submission], note: str) -> list[Submission]:
    for file in files:
        file.reject("conflict", note)
    return []
