"""The error sum of squares of any subset of a model's terms, without going back to the rows.

If [X y] = QR, then regressing any column of R on others gives the same SSE as the data would. R
has only one row for each column, so every candidate model is a very small fit.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, SupportsFloat, cast

import numpy as np

from stepreg.errors import InputError
from stepreg.model import Design, Model
from stepreg.model.inputs import Floats

#: A column of length 1 depends on others if no more than this is left of it.
DEPENDENT = 1e-9
#: An SSE below this share of SST is rounding error, and all such fits count as equally good.
PERFECT = 1e-24


class Outcome(NamedTuple):
    """How well a model fits, and the number of predictor columns that it takes."""

    sse: float
    k: int


class Candidates:
    """The terms that a search may choose from. All their models use the same rows."""

    def __init__(self, model: Model) -> None:
        _check(model)
        self.terms = tuple(model.full_design.terms)
        self.n, self.intercept = model.n, model.design.intercept
        self.sst, self.full = model.numeric.sst, Outcome(model.numeric.sse, model.k)
        self.may_overlap = _columns_can_change(model)
        root, self.columns = _root_by_term(model) if self.may_overlap else _root_of_fit(model)
        root[:, :-1] /= np.hypot.reduce(root[:, :-1], axis=0) + np.finfo(float).tiny
        self.root = root
        self.tolerance = DEPENDENT if self.may_overlap else 0.0
        #: For each term, those that it contains: a and b, for a:b.
        self.margins = {term: _margins(model, term) for term in self.terms}

    def positions(self, terms: Sequence[str]) -> list[int]:
        return [position for term in terms for position in self.columns[term]]

    def outcome(self, sse: SupportsFloat, k: int) -> Outcome:
        return Outcome(max(float(sse), PERFECT * self.sst), k)

    def df_residual(self, outcome: Outcome) -> int:
        return self.n - outcome.k - self.intercept


def upper(matrix: Floats) -> Floats:
    """The R of a matrix, or of each in a stack."""
    return cast(Floats, np.linalg.qr(matrix, mode="r"))


def _check(model: Model) -> None:
    if not model.design.terms:
        raise InputError('There are no terms to choose from. List them all, as in "y ~ a + b + c".')
    if not model.numeric.scales[-1]:
        raise InputError("The response is the same in every row, so no model beats another.")
    if not 1e-250 < model.numeric.sst < 1e250:
        raise InputError("The response's squares are beyond the range of floats. Rescale it.")


def _margins(model: Model, term: str) -> frozenset[str]:
    others = model.full_design.terms if ":" in term else ()
    return frozenset(other for other in others if other != term and model.contains(term, other))


def _columns_can_change(model: Model) -> bool:
    """Whether a term's columns may differ from one model to another.

    An aliased column returns when its twin leaves, and a category takes an extra dummy when
    nothing else stands for its baseline.
    """
    design = model.design
    return bool(model.aliased) or any(
        part.level is not None and (len(column.parts) > 1 or not design.intercept)
        for column in design.columns
        for part in column.parts
    )


def _root_of_fit(model: Model) -> tuple[Floats, dict[str, tuple[int, ...]]]:
    """R of [X y] about the means, from the fit that has already been made."""
    solution, first = model.numeric, int(model.design.intercept)
    root = np.zeros((model.k + 1, model.k + 1))
    root[:-1, :-1] = np.linalg.inv(solution.inverse_root[first:, first:])
    root[:-1, -1] = solution.effects[first:]
    root[-1, -1] = solution.error_length
    return root, dict(model.design.terms)


def _root_by_term(model: Model) -> tuple[Floats, dict[str, tuple[int, ...]]]:
    """The same, from all the columns that each term has when it stands alone."""
    design = model.design
    xs: list[Floats] = []
    columns = {}
    for term, variables in zip(model.full_design.terms, design.asked.terms, strict=True):
        own = Design.of(term, replace(design.asked, terms=(variables,)), design.sample).x
        columns[term] = tuple(range(len(xs), len(xs) + len(own)))
        xs += own
    matrix = np.column_stack([*xs, design.y])
    if design.intercept:
        matrix -= matrix[0].copy()  # so that a constant column becomes exactly 0
        matrix -= np.average(matrix, axis=0, weights=design.weights)
    if design.weights is not None:
        matrix *= np.sqrt(design.weights)[:, None]
    root = upper(matrix)
    return np.pad(root, ((0, len(xs) + 1 - len(root)), (0, 0))), columns
