"""Tables about people: reading them with their names intact, and writing them as plain text."""

from __future__ import annotations

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from stepreg.algebra.decimals import round_to
from stepreg.course.assignments.records import records, squeezed
from stepreg.data import read_table
from stepreg.document.characters import defused
from stepreg.errors import InputError

#: What letters of other alphabets turn into when they are read as Western European ones.
_GARBLED = re.compile(
    r"[À-ÿ]{3}|\b[À-ÿ]{2}\b"  # accents and nothing else
    r"|[a-z][À-ÖØ-ÞŠŒŽ‚ƒ„†‡ˆ‰‹]"  # a capital or a sign after a small letter
    r"|[ƒ†‡ˆ‰˜™¢-©¬-³µ-¹¼-¾÷][A-Za-zÀ-ÿ]"  # a sign before a letter
)
_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]")
_HARMLESS = re.compile(r"-[\d.,]*")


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
    if any("Western European" in note for note in table.notes):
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


def csv_file(rows: Iterable[Iterable[str]]) -> str:
    """The byte-order mark tells Excel that this is UTF-8. Canvas and Moodle skip it."""
    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    return "\ufeff" + text.getvalue()


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will run as a formula, even one that splits lines at `;`.

    >>> as_text("=1+1"), as_text("-2.5"), as_text("Ann;=1+1")
    ("'=1+1", '-2.5', "Ann;'=1+1")
    """
    pieces = re.split(r"([;\t\n])", defused(cell))
    is_formula = [_FORMULA.match(piece) and not _HARMLESS.fullmatch(piece) for piece in pieces]
    return "".join("'" + p if risky else p for p, risky in zip(pieces, is_formula, strict=True))


def number_in(cell: str) -> float:
    """A score or a maximum, with either decimal mark. NaN if it is no number.

    >>> number_in("20,00"), number_in("(read only)")
    (20.0, nan)
    """
    try:
        return float(unicodedata.normalize("NFKC", cell).replace(",", "."))
    except ValueError:
        return math.nan


def points_text(points: float) -> str:
    """Points to two decimals, as gradebooks keep them.

    >>> points_text(10), points_text(2 / 3), points_text(0.125)
    ('10', '0.67', '0.13')
    """
    return f"{round_to(points, 2):.15g}"
