"""A result that is also a document, and the pieces that such documents share."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from stepreg.algebra.decimals import decimal
from stepreg.algebra.functions import evaluate
from stepreg.algebra.tree import Expr, Number
from stepreg.document import Block, Document, Equation, Inline, Link, Math, Note
from stepreg.model import Model
from stepreg.phrases import listed

if TYPE_CHECKING:
    import pandas as pd

#: Named columns of one length.
Columns: TypeAlias = Mapping[str, Any]

#: A long table shows this many rows at its start, and half as many at its end.
SHOWN_ROWS = 8


class Result(Document):
    """Its numbers are worked out at once. Its words are written only if it is shown."""

    def __init__(self, title: str) -> None:
        self.title = title

    @cached_property
    def blocks(self) -> list[Block]:  # type: ignore[override]
        return list(self._blocks())

    @cached_property
    def data(self) -> Mapping[str, Any]:  # type: ignore[override]
        return self._data()

    def _blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def _data(self) -> Mapping[str, Any]:
        raise NotImplementedError


def frame(columns: Columns) -> pd.DataFrame:
    """A table that is indexed by its first column."""
    import pandas as pd

    return pd.DataFrame(dict(columns)).set_index(next(iter(columns)))


def records(columns: Columns) -> list[dict[str, Any]]:
    """A table for JSON: one object for each row."""
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def shortened(count: int, row: Callable[[int], Sequence[Inline]]) -> list[Sequence[Inline]]:
    """The rows of a table, with the middle left out if there are many."""
    if count <= 2 * SHOWN_ROWS:
        return [row(i) for i in range(count)]
    first, last = range(SHOWN_ROWS), range(count - SHOWN_ROWS // 2, count)
    return [*map(row, first), ["…"] * len(row(0)), *map(row, last)]


def notes_on_rows(model: Model) -> list[Block]:
    """The model's notes on its rows and columns, without those on its least-squares fit."""
    aliased = [f"Left out as combinations of other columns: {listed(model.aliased)}."]
    notes = [*model.design.sample.notes, *model.design.asked.notes, *aliased * bool(model.aliased)]
    return [Note(note) for note in notes]


def calculation(left: str, formula: Expr, figures: int = 4, **values: float) -> Equation:
    """Formula, substitution and result. A calculator gives that result from those digits."""
    if not all(map(math.isfinite, values.values())):  # a sum of squares can outgrow a float
        return Equation(Math.of(left), [Link("=", Math.of(formula))])
    result = decimal(float(evaluate(formula, values)), figures)
    for digits in range(figures, 18):
        typed = {name: Number(decimal(value, digits)) for name, value in values.items()}
        if decimal(float(evaluate(formula.substitute(typed), {})), figures) == result:
            break
    links = [Link("=", Math.of(formula)), Link("=", Math.of(formula.substitute(typed)))]
    return Equation(Math.of(left), [*links, Link("≈", Math.of(Number(result)))])
