"""Finding a table about people in a grid of cells.

The rules for data go by where the numbers are, and would take students called Min and Max for a
summary. Here the row of names is the one with an id in it, and every row below is a person's.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from stepreg.data import Table
from stepreg.data.cells import quoted, tidy
from stepreg.data.header import SAMPLE_ROWS, Row
from stepreg.data.layout import from_grid
from stepreg.data.limits import check_shape
from stepreg.data.names import name_columns
from stepreg.errors import InputError, squeezed

#: Headers of columns that identify a student, the likeliest to be known to the student first.
ID_HEADERS = (
    "sisuserid", "id", "(your)?student(id|number|no|idnumber)", "yourid", "idnumber", "userid",
    "sisloginid", "username", "login(id)?", "netid",
)  # fmt: skip
EMAIL_HEADER = "(your)?e?mail(address)?"
_KEY = re.compile("|".join([*ID_HEADERS, EMAIL_HEADER, "identifier"]))
_REMARK = re.compile(r"(grand )?(totals?|count|average|sources?|notes?)( ?:.*| \d.*)?|# .*", re.I)


def records(grid: Sequence[list[str]], source: str, separator: str, decimal: str | None) -> Table:
    rows = [Row(line, cells) for line, cells in enumerate(grid, 1) if any(map(str.strip, cells))]
    keyed = [
        row for row in rows[:SAMPLE_ROWS] if any(_KEY.fullmatch(squeezed(c)) for c in row.cells)
    ]
    if not keyed:
        return from_grid(grid, source, separator, decimal)
    header = max(keyed, key=lambda row: len(row.filled))
    check_shape(source, rows=len(rows), columns=len(header.cells))
    body = [row for row in rows if row.line > header.line and row.text != header.text]
    others = [row for row in rows if row.line < header.line]
    while len(body) > 0 and _is_remark(body[-1], body[-2] if body[1:] else header):
        others.append(body.pop())
    _check_widths(body, header, source)
    names, _ = name_columns([tidy(header[place]) for place in header.filled])
    places = zip(names, header.filled, strict=True)
    notes = tuple(
        f"Line {row.line} of {source} ({quoted(row.text)}) was left out." for row in others
    )
    return Table({name: [row[at] for row in body] for name, at in places}, len(body), source, notes)


def _is_remark(row: Row, above: Row) -> bool:
    is_sentence = len(row.filled) == 1 and row.first.count(" ") > 1
    return bool(_REMARK.fullmatch(row.first)) or (is_sentence and row.line > above.line + 1)


def _check_widths(body: list[Row], header: Row, source: str) -> None:
    """A stray comma would put a student's cells under the wrong names."""
    for row in body:
        if row.filled[-1] >= len(header.cells):
            raise InputError(
                f"Line {row.line} of {source} ({quoted(row.text)}) has more cells than there are "
                "columns. Put a value with a comma in it in quotation marks."
            )
