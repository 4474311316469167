"""Whether 1,234 is a little over one or over a thousand: what the file itself says."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from stepreg.data.cells import Stored, Typed, quoted, read_number
from stepreg.errors import InputError

_SAMPLE = 200


@dataclass(frozen=True)
class Evidence:
    """What is known of the decimal mark, beyond the column that is being read."""

    stated: str | None = None
    separator: str = ""
    columns: Sequence[Sequence[str]] = ()

    @cached_property
    def elsewhere(self) -> str | None:
        """The decimal mark that the table's numbers plainly use, if they agree on one."""
        typed = (c for column in self.columns for c in column[:_SAMPLE] if type(c) is not Stored)
        marks = _plain_marks((cell, read_number(cell)) for cell in set(typed))
        return next(iter(marks)) if len(marks) == 1 else None


def _plain_marks(numbers: Iterable[tuple[str, Typed | None]]) -> dict[str, str]:
    """For each decimal mark, the first cell that can be read in no other way."""
    marks: dict[str, str] = {}
    for cell, number in numbers:
        if number and len(number.readings) == 1:
            marks.setdefault(next(iter(number.readings)), cell)
    return marks


def decimal_mark(
    name: str, cells: Sequence[str], numbers: Mapping[str, Typed], evidence: Evidence
) -> str:
    """The decimal mark of a column, given its cells and the numbers in the distinct ones."""

    def place(cell: str) -> str:
        return f"row {cells.index(cell) + 1} holds {quoted(cell)}"

    plain = _plain_marks(numbers.items())
    if len(plain) == 2:
        raise InputError(
            f"{name} mixes decimal points and commas: {place(plain['.'])} and "
            f"{place(plain[','])}. Write them all in one way."
        )
    doubtful = next((cell for cell, number in numbers.items() if number.ambiguous), None)
    if plain or doubtful is None:
        return next(iter(plain), ".")
    if settled := evidence.stated or _likely_mark(doubtful, numbers, evidence):
        return settled
    readings = numbers[doubtful].readings
    raise InputError(
        f"In {name}, {place(doubtful)}, which could be {readings['.']} or {readings[',']}. "
        f"Say which: --decimal . for {readings['.']}, or --decimal , for {readings[',']} "
        "(in Python, stepreg.data.read_table takes decimal=)."
    )


def _likely_mark(doubtful: str, numbers: Mapping[str, Typed], evidence: Evidence) -> str | None:
    """The mark of a column in which every point or comma has three digits after it."""
    seen = "," if "," in doubtful else "."
    grouped = _looks_grouped(numbers)
    if evidence.elsewhere == "," and evidence.separator == "," and seen == ".":
        return None  # a "1,2" elsewhere in a comma-separated file may be a list
    if evidence.elsewhere:
        return evidence.elsewhere
    if seen == ".":
        return None if grouped or evidence.separator == ";" else "."
    return "." if grouped else {",": ".", ";": ","}.get(evidence.separator)


def _looks_grouped(numbers: Mapping[str, Typed]) -> bool:
    """950 beside 1,200 suggests thousands: with decimals it would be 950,000 or 1,2."""
    return any(re.fullmatch(r"\D*\d{3}\D*", cell) for cell in numbers) and any(
        re.search(r"[.,]\d\d0\D*$", cell) for cell in numbers
    )
