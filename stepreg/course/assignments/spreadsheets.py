"""Reading tables about people, with their names intact."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from stepreg.course.assignments.records import records
from stepreg.data import read_table
from stepreg.errors import InputError, squeezed

#: What letters of other alphabets turn into when they are read as Western European ones.
_GARBLED = re.compile(
    r"[À-ÿ]{3}|\b[À-ÿ]{2}\b"  # accents and nothing else
    r"|[a-z][À-ÖØ-ÞŠŒŽ‚ƒ„†‡ˆ‰‹]"  # a capital or a sign after a small letter
    r"|[ƒ†‡ˆ‰˜™¢-©¬-³µ-¹¼-¾÷][A-Za-zÀ-ÿ]"  # a sign before a letter
)


@dataclass(frozen=True)
class Spreadsheet:
    source: str
    header: list[str]
    rows: list[dict[str, str]]
    notes: list[str]

    def column(self, *patterns: str) -> str | None:
        """The first column that a pattern fits, apart from case, spaces and punctuation."""
        found = (name for p in patterns for name in self.header if re.fullmatch(p, squeezed(name)))
        return next(found, None)

    def cells(self, column: str | None) -> list[str]:
        return [row[column] if column else "" for row in self.rows]


def read_spreadsheet(path: Path, encoding: str | None = None) -> Spreadsheet:
    table = read_table(path, layout=records, encoding=encoding)
    columns = [table.text(name) for name in table.names]
    if table.is_encoding_assumed:
        _check_letters(chain(*columns), table.source)
    rows = [dict(zip(table.names, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return Spreadsheet(table.source, list(table.names), rows, list(table.notes))


def _check_letters(cells: Iterable[str], source: str) -> None:
    """A note would come too late for a name that is plainly nonsense: pages are never altered."""
    if garbled := next(filter(_GARBLED.search, cells), None):
        raise InputError(
            f"{source} is in an old encoding that would turn its letters into '{garbled[:40]}'. "
            "Save it as 'CSV UTF-8' or .xlsx, or name its encoding, as in --encoding cp1250."
        )
