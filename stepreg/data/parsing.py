"""From a column of text to numbers, true and false, or categories."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from stepreg.data.cells import CURRENCY, MISSING, Typed, lacks_number, quoted, read_number, tidy
from stepreg.data.column import (
    LARGEST_SAFE_WHOLE,
    Coded,
    Column,
    category_column,
    code,
    number_column,
)
from stepreg.data.marks import Evidence, decimal_mark
from stepreg.errors import InputError

_TRUTH = {"true": 1.0, "false": 0.0}
_PLAIN_POINT = re.compile(r"\.(?!\d{3}\b)|\b0\.|\d{4}\.")
_NEARLY_NUMBER = re.compile(r"[<>≤≥~≈] ?-?[\d.,]+|-?(?:\d+ )?\d+/\d+")


def parse_column(name: str, cells: Sequence[str], evidence: Evidence) -> Column:
    """A column is of the kind that at least half of its filled cells are."""
    if column := plain_numbers(name, cells):
        return column
    counts = {cell: count for cell, count in Counter(cells).items() if not lacks_number(cell)}
    numbers = {cell: number for cell in counts if (number := read_number(cell))}
    numeric = (cell for cell in counts if cell in numbers or _NEARLY_NUMBER.fullmatch(cell.strip()))
    if 2 * sum(counts[cell] for cell in numeric) >= sum(counts.values()):
        for cell in counts:
            if cell not in numbers:
                raise _stray(name, cells, cell)
        return _typed_numbers(name, cells, numbers, evidence)
    if all(cell.strip().lower() in _TRUTH for cell in counts):
        values = np.array([_TRUTH.get(cell.strip().lower(), np.nan) for cell in cells])
        return Column(name, "boolean", values, not np.isnan(values).any())
    coded = code_labels(cells)
    _check_spellings(name, coded)
    return category_column(name, coded)


def _stray(name: str, cells: Sequence[str], cell: str) -> InputError:
    return InputError(
        f"{name} looks numeric but row {cells.index(cell) + 1} holds {quoted(cell)}: "
        f"fix it, mark it missing, or ask for {_as_category(name)}."
    )


def plain_numbers(name: str, cells: Sequence[str]) -> Column | None:
    """The quick way, for a column that Python reads as it stands and that leaves no doubt."""
    joined = "\n".join(cells)
    if "_" in joined or ("." in joined and not _PLAIN_POINT.search(joined)):
        return None
    try:
        return _numbers(name, ["nan" if cell in MISSING else cell for cell in cells])
    except InputError:
        raise
    except ValueError:
        return None


def _typed_numbers(
    name: str, cells: Sequence[str], numbers: Mapping[str, Typed], evidence: Evidence
) -> Column:
    unit = _unit(name, cells, numbers)
    mark = decimal_mark(name, cells, numbers, evidence)
    plain = {cell: number.readings[mark] for cell, number in numbers.items()}
    if unit == "%":  # A workbook holds 0.05 where it shows 5%, and its CSV file must agree.
        plain = {cell: _hundredth(number) for cell, number in plain.items()}
    column = _numbers(name, [plain.get(cell, "nan") for cell in cells])
    # Say how a cell was read wherever a reader might have taken it otherwise.
    surprising = (
        cell
        for cell, number in numbers.items()
        if (number.unit and not re.fullmatch(CURRENCY, unit))
        or (number.ambiguous and cell.strip() != plain[cell])
        or "(" in cell
    )
    if cell := next(surprising, None):
        note = f"In {name}, {quoted(cell)} was read as {plain[cell]}, and the rest likewise."
        note += " So one unit of it is 100 percentage points." * (unit == "%")
        return replace(column, notes=(*column.notes, note))
    return column


def _hundredth(number: str) -> str:
    """Found by moving the point, so that 0.7% is the very float that 0.007 is.

    >>> _hundredth("0.7"), _hundredth("-1250"), _hundredth("5e-3")
    ('0.007', '-12.50', '0.05e-3')
    """
    digits, e, exponent = number.lower().partition("e")
    return f"{Decimal(digits + 'e-2'):f}{e}{exponent}"


def _unit(name: str, cells: Sequence[str], numbers: Mapping[str, Typed]) -> str:
    """The one unit of a column. Only a currency may be left off some cells: 5% is not 5."""
    first: dict[str, str] = {}
    for cell, number in numbers.items():
        first.setdefault(number.unit, cell)
    units = [cell for unit, cell in first.items() if unit]
    if len(units) > 1:
        one, other = (f"row {cells.index(cell) + 1} holds {quoted(cell)}" for cell in units[:2])
        raise InputError(f"{name} mixes units: {one} and {other}. Give plain numbers in one unit.")
    unit = numbers[units[0]].unit if units else ""
    bare = any(not number.unit and cell.strip() != "0" for cell, number in numbers.items())
    if unit and bare and not re.fullmatch(CURRENCY, unit):
        raise _stray(name, cells, units[0])
    return unit


def _numbers(name: str, plain: Sequence[str]) -> Column:
    """A column from numbers as Python writes them, keeping every digit of long whole ones."""
    column = number_column(name, np.fromiter(map(float, plain), float, len(plain)))
    large = np.flatnonzero(abs(column.values) > LARGEST_SAFE_WHOLE).tolist()
    rounded = (row for row in large if Decimal(plain[row]) != Decimal(str(column.values[row])))
    if (row := next(rounded, None)) is None:
        return column
    cells = zip(plain, column.values.tolist(), strict=True)
    exact = [None if value != value else Decimal(text if value else 0) for text, value in cells]
    if all(number == number.to_integral_value() for number in exact if number is not None):
        return replace(column, whole=tuple(None if n is None else int(n) for n in exact))
    note = f"In {name}, row {row + 1} has more digits than a decimal can keep, and was rounded."
    return replace(column, notes=(note,))


def code_labels(cells: Sequence[str]) -> Coded:
    """Text as categories: any whole numbers in order, then the words in alphabetical order."""
    labels = {cell: tidy(cell) for cell in set(cells)}
    levels = sorted(set(labels.values()) - MISSING, key=_level_order)
    return code([labels[cell] for cell in cells], levels)


def _level_order(level: str) -> tuple[int, str, str]:
    """As in R, case and accents matter only between labels that are otherwise alike."""
    letters = unicodedata.normalize("NFKD", level.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return len(level) if level.isdecimal() else 10**9, bare, level.swapcase()


def _check_spellings(name: str, coded: Coded) -> None:
    """'Male' beside 'male' is usually a slip, but 'Aa' beside 'aa' is not: the user must say."""
    seen: dict[str, int] = {}
    for place, level in enumerate(coded.levels):
        key = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        if (twin := seen.setdefault(key, place)) != place:
            one, other = (
                f"{quoted(coded.levels[at])} (row {(coded.codes == at).argmax() + 1})"
                for at in (twin, place)
            )
            raise InputError(
                f"{name} has both {one} and {other}: spell them alike or, if they are "
                f"different groups, ask for {_as_category(name)}."
            )


def _as_category(name: str) -> str:
    return f"C({name})" if name.isidentifier() else f"C(`{name}`)"
