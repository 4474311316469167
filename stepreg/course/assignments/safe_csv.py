"""Writing a CSV file in which people's words stay words."""

import csv
import io
import re
from collections.abc import Iterable

from stepreg.document.characters import defused

_FORMULA = re.compile(r"\s*[-+=@＝＋－＠]")
_HARMLESS = re.compile(r"-[\d.,]*")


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
