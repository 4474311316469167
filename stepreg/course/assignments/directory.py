"""Finding a student of the class from an id or a name as it turns up elsewhere."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from stepreg.course.assignments.roster import Student
from stepreg.errors import squeezed


class Directory:
    """Each `by_` look-up gives a student's id, or None unless exactly one student fits."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._ids: dict[tuple[str, str], set[str]] = defaultdict(set)
        for student in students:
            self.learn(student.id, student)
            self._ids["id", student.id].add(student.id)

    def learn(self, id: str, details: Student) -> None:
        """Note other ways in which the student with this id is known."""
        for key in _keys(details):
            self._ids[key].add(id)

    def by_id(self, typed: str) -> str | None:
        """Forgives case, and the leading zeros that a spreadsheet drops."""
        return self._only("id", typed) or self._only("loose", _loose(typed))

    def by_name(self, name: str) -> str | None:
        return self._only("name", _letters(name))

    def all_named(self, name: str) -> set[str]:
        return self._ids.get(("name", _letters(name)), set())

    def by_number(self, system: str, number: str) -> str | None:
        return self._only(system, number)

    def match(self, others: Sequence[Student | None]) -> list[str | None]:
        """The same people on another list.

        One Canvas number may equal an id by chance, so they count only if they fit the list best.
        """
        by_details = [self._by_details(other) if other else None for other in others]
        by_number = [self._only("id", other.canvas) if other else None for other in others]
        return min(by_details, by_number, key=lambda ids: ids.count(None))

    def _by_details(self, other: Student) -> str | None:
        known = [other.id, other.email, *other.aliases]
        found = (self.by_id(id) for id in known if id != other.canvas)
        return (
            self._only("canvas", other.canvas)
            or self._only("moodle", other.moodle)
            or next(filter(None, found), None)
        )

    def _only(self, kind: str, key: str) -> str | None:
        ids = self._ids.get((kind, key), ())
        return next(iter(ids)) if key and len(ids) == 1 else None


def _keys(student: Student) -> Iterator[tuple[str, str]]:
    yield from (("loose", _loose(id)) for id in [student.id, student.email, *student.aliases])
    yield from (("canvas", student.canvas), ("moodle", student.moodle))
    words = re.split(r"[\s,]+", student.name)  # Canvas puts the family name first.
    for turn in range(len(words)):
        yield "name", _letters("".join(words[turn:] + words[:turn]))


def _loose(id: str) -> str:
    text = unicodedata.normalize("NFKC", id).casefold().strip().lstrip("'")
    return re.sub(r"^0+(?=\d+$)", "", text)


def _letters(name: str) -> str:
    return squeezed(unicodedata.normalize("NFKD", name))
