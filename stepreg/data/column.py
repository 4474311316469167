"""A column that is ready for arithmetic."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stepreg.data.cells import as_cell
from stepreg.errors import InputError

Floats: TypeAlias = NDArray[np.float64]

LARGEST_SAFE_WHOLE = 2**53 - 1  # beyond it, floats begin to skip whole numbers


class Coded(NamedTuple):
    """Categories in an order of their own: each row's place among the levels, or NaN."""

    codes: Floats
    levels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, 0 and 1, or places in `levels`. NaN marks a missing value.

    `whole` holds the exact values of a column of whole numbers that floats would round.
    """

    name: str
    kind: Literal["number", "boolean", "category"]
    values: Floats
    complete: bool
    levels: tuple[str, ...] = ()
    whole: tuple[int | None, ...] | None = None
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    @property
    def missing(self) -> NDArray[np.bool_]:
        return np.isnan(self.values)


def number_column(name: str, values: Floats) -> Column:
    # A finite sum of squares vouches for every value, and is the quicker to find.
    complete = math.isfinite(np.vdot(values, values)) or bool(np.isfinite(values).all())
    if not complete and (infinite := np.isinf(values)).any():
        raise InputError(
            f"{name} is infinite (or beyond 1e308) in row {infinite.argmax() + 1}: "
            "correct it, or mark it missing."
        )
    return Column(name, "number", values, complete)


def category_column(name: str, coded: Coded) -> Column:
    return Column(name, "category", coded.codes, not np.isnan(coded.codes).any(), coded.levels)


def code(labels: Sequence[str], levels: Sequence[str]) -> Coded:
    """Each label's place among the levels. A label that is not a level is missing."""
    places = {level: place for place, level in enumerate(levels)}
    return Coded(np.array([places.get(label, np.nan) for label in labels], float), tuple(levels))


def code_numbers(column: Column) -> Coded:
    """A column of numbers or of true and false as categories, in numerical order."""
    if column.whole:
        levels = sorted({number for number in column.whole if number is not None})
        return code([str(number) for number in column.whole], [str(level) for level in levels])
    numbers = np.unique(column.values[~column.missing])
    codes = np.where(column.missing, np.nan, numbers.searchsorted(column.values))
    shown = numbers.astype(bool) if column.kind == "boolean" else numbers
    return Coded(codes, tuple(str(as_cell(number)) for number in shown.tolist()))
