"""Finding the row that names the columns, among titles above it and units below."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile, zip_longest

from stepreg.data.cells import CURRENCY, UNIT, lacks_number, read_number, tidy

SAMPLE_ROWS = 60
_UNIT = re.compile(
    rf"\(.*\)|\[.*\]|(?:{CURRENCY}|{UNIT}|(?i:units?|count|percent|years|months|weeks|days|hours"
    r"|minutes|seconds|met(?:re|er)s|feet|inches|miles|dollars|euros|points))(?:(?:/| per )\w+)?"
    r"|\w{1,4}/\w{1,4}"
)


@dataclass(frozen=True)
class Row:
    """A row that is not empty, with its line in the file."""

    line: int
    cells: Sequence[str]

    def __getitem__(self, place: int) -> str:
        return self.cells[place].strip() if place < len(self.cells) else ""

    @cached_property
    def filled(self) -> list[int]:
        return [place for place, cell in enumerate(self.cells) if cell.strip()]

    @property
    def first(self) -> str:
        return self[self.filled[0]]

    @property
    def text(self) -> str:
        return " ".join(self[place] for place in self.filled)


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    return cell.isdecimal() or read_number(cell) is not None


def is_word(cell: str) -> bool:
    return not (lacks_number(cell) or is_number(cell))


def _has_unit(cell: str) -> bool:
    """Whether letters follow the number, as in `5 kg`, or in a name such as `2020 sales`."""
    return cell[-1:].isalpha() and is_number(cell)


@dataclass(frozen=True)
class Shape:
    """The places of the columns that most rows fill, and of those that mostly hold numbers."""

    busy: list[int]
    numeric: list[int]
    with_units: list[int]

    @staticmethod
    def of(rows: Sequence[Row]) -> "Shape":
        """Judged on the later rows of the sample, which are the likeliest to be data."""
        body = rows[len(rows) // 4 or 1 :] or rows
        columns = zip_longest(*(row.cells for row in body), fillvalue="")
        filled = [[cell for cell in column if cell.strip()] for column in columns]
        busy = [place for place, cells in enumerate(filled) if 2 * len(cells) >= len(body)]
        numeric = [place for place in busy if _mostly_numbers(filled[place])]
        return Shape(busy, numeric, [at for at in numeric if _has_unit(filled[at][-1].strip())])

    def is_name(self, row: Row, place: int) -> bool:
        return is_word(row[place]) or (_has_unit(row[place]) and place not in self.with_units)

    def is_data(self, row: Row) -> bool:
        if _is_remark(row) or (row.line == 1 and self.is_title(row)):
            return False
        named = any(self.is_name(row, place) for place in self.numeric)
        return not named and any(is_number(row[place]) for place in self.numeric)

    def is_title(self, row: Row) -> bool:
        return len(self.busy) > 1 and len(row.filled) == 1 and row.filled[0] <= self.busy[0]

    def words(self, row: Row) -> int:
        return sum(self.is_name(row, place) for place in self.busy)

    def names_numbers(self, row: Row) -> bool:
        """Whether the row has a different name over each column of numbers."""
        cells = [row[place] for place in self.numeric]
        named = all(is_word(cell) and re.match(r"[^\W\d]|[%#]", cell) for cell in cells)
        return named and len(set(cells)) == len(cells) > 0

    def is_units(self, row: Row) -> bool:
        cells = [row[place] for place in row.filled]
        fitting = all(_UNIT.fullmatch(cell) or cell in ("-", "–") for cell in cells)
        return bool(self.numeric) and fitting and not any(map(is_number, cells))

    def has_units(self, row: Row) -> bool:
        """Whether the row has words over the numbers alone, and one of them is a known unit."""
        cells = [row[place] for place in row.filled]
        fitting = set(row.filled) <= set(self.numeric) and not any(map(is_number, cells))
        return fitting and any(_UNIT.fullmatch(cell) for cell in cells if is_word(cell))


def _mostly_numbers(cells: list[str]) -> bool:
    numbers = sum(map(is_number, cells))
    return numbers > 0 and numbers >= sum(map(is_word, cells))


def _is_remark(row: Row) -> bool:
    """Whether the row is a comment, or a detail such as `Date:, 2 May`."""
    labelled = row.first.endswith(":") and len(row.filled) <= 2 and not row.text.endswith(":")
    return labelled or row.first.startswith("# ")


def find_header(rows: Sequence[Row], shape: Shape) -> int | None:
    """The header's place among the first rows; None if the data has no names above it."""
    above = list(takewhile(lambda row: not shape.is_data(row), rows))
    candidates = [place for place, row in enumerate(above) if not shape.is_title(row)]
    candidates = [place for place in candidates if not _is_remark(rows[place])] or [
        place for place in candidates[-1:] if shape.words(rows[place]) == len(shape.busy)
    ]
    if not candidates:
        return len(above) if len(above) < len(rows) and _is_years(rows[len(above)]) else None
    most = max(shape.words(rows[place]) for place in candidates)
    best = next((place for place in candidates if 2 * shape.words(rows[place]) > most), 0)
    for place in candidates:
        if place > best and _supersedes(rows[place], rows[best], rows[place - 1], shape):
            best = place
    return best


def _supersedes(row: Row, header: Row, previous: Row, shape: Shape) -> bool:
    """Whether a later row is the real header, and the earlier one a title or names of groups."""
    if len(shape.busy) == 1 and " " in header.first and " " not in row.first:
        return previous is header and is_word(row.first) and row.line > header.line + 1
    if not shape.names_numbers(row) or shape.is_units(row):
        return False
    if shape.has_units(row) and shape.words(row) < shape.words(header):
        return False
    fuller = shape.words(row) > shape.words(header)
    return fuller or len(shape.numeric) > 1 or row.line > previous.line + 1


def _is_years(row: Row) -> bool:
    """Whether the row reads like `country, 2021, 2022`."""
    years = [row[place] for place in row.filled if is_number(row[place])]
    if len(years) < 2 or not all(re.fullmatch(r"(19|20)\d\d", year) for year in years):
        return False
    steps = {int(later) - int(earlier) for earlier, later in pairwise(years)}
    return not is_number(row[0]) and steps in ({1}, {-1}, {5}, {10})


def header_names(row: Row) -> list[str]:
    names = [tidy(cell) for cell in row.cells]
    return [names[0].removeprefix("# "), *names[1:]] if _is_comment(names) else names


def _is_comment(names: list[str]) -> bool:
    """NumPy writes its header as a comment, but `# of rooms` is a name."""
    return bool(re.fullmatch(r"# \S+", names[0]))


def runs_across(rows: Sequence[Row]) -> bool:
    """Whether each row is a name and its numbers, as textbooks print a small data set."""
    if not 2 <= len(rows) <= 10 or any(not is_word(row.first) for row in rows):
        return False
    values = [[row[place] for place in row.filled[1:]] for row in rows]
    if _is_years(rows[0]) and len(rows) > 2 and rows[0].first.lower() != "year":
        return False
    numeric = all(map(_mostly_numbers, values)) and not any(map(is_word, values[0]))
    return numeric and len(values[0]) >= max(3, len(rows))
