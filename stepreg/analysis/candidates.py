"""The error sum of squares of any subset of a model's terms, without going back to the rows.

If [X y] = QR, then regressing any column of R on others gives the same SSE as the data would. R
has only one row for each column, so every candidate model is a very small fit.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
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


class Subset:
    """The model of some terms, and the models that are one term away from it."""

    def __init__(self, candidates: Candidates, terms: Sequence[str]) -> None:
        self.candidates, self.terms = candidates, tuple(terms)
        self._positions = candidates.positions(terms)
        self._inside = set(terms)
        self._others = [term for term in candidates.terms if term not in self._inside]
        self._root, k = self._factored_with([])
        errors = self._root[k:, -1]
        self.outcome = candidates.outcome(errors @ errors, k)

    def drops(self) -> Iterator[tuple[str, Outcome]]:
        """Each term that may leave, and the fit without it. An interaction holds its margins in."""
        held = set().union(*(self.candidates.margins[term] for term in self.terms))
        for term, columns in self._spans(self.terms):
            if term not in held:
                yield term, self._without(term, columns)

    def additions(self) -> Iterator[tuple[str, Outcome]]:
        """Each term that may enter, and the fit with it. An interaction waits for its margins."""
        for term, columns in self._spans(self._others):
            if self.candidates.margins[term] <= self._inside:
                yield term, self._with(columns)

    def _spans(self, terms: Sequence[str]) -> Iterator[tuple[str, slice]]:
        end = 0
        for term in terms:
            start, end = end, end + len(self.candidates.columns[term])
            yield term, slice(start, end)

    def _without(self, term: str, columns: slice) -> Outcome:
        """SSE rises by b'C⁻¹b, where b is the term's coefficients and C its block of (X'X)⁻¹."""
        sse, k = self.outcome
        if k < len(self._positions):  # a dependent column may take the term's place
            return Subset(self.candidates, [other for other in self.terms if other != term]).outcome
        rows, effects = self._inverse_root[columns], self._root[:k, -1]
        if len(rows) == 1:
            return Outcome(sse + self._rises[columns.start], k - 1)
        lost = np.linalg.qr(rows.T).Q.T @ effects
        return Outcome(sse + float(lost @ lost), k - len(rows))

    def _with(self, columns: slice) -> Outcome:
        if columns.stop - columns.start == 1:
            return self._with_each[columns.start]
        block = np.hstack([self._left[:, columns], self._left[:, -1:]])
        root, gained = _factor(block, block.shape[1] - 1, self.candidates)
        errors = root[gained:, -1]
        return self.candidates.outcome(errors @ errors, self.outcome.k + gained)

    def _factored_with(self, others: Sequence[str]) -> tuple[Floats, int]:
        order = [*self._positions, *self.candidates.positions(others), -1]
        return _factor(self.candidates.root[:, order], len(self._positions), self.candidates)

    @cached_property
    def _left(self) -> Floats:
        """What these terms leave of the others, and of y."""
        root, k = self._factored_with(self._others)
        return root[k:, k:]

    @cached_property
    def _with_each(self) -> list[Outcome]:
        """Regress what is left of y on what is left of each other column, all at once."""
        xs, y = self._left[:, :-1].T, self._left[:, -1]
        lengths = np.linalg.norm(xs, axis=1)
        is_new = lengths > self.candidates.tolerance
        xs = xs / np.where(is_new, lengths, np.inf)[:, None]
        errors = y - xs * (xs @ y)[:, None]
        sses, ks = np.vecdot(errors, errors), self.outcome.k + is_new
        return list(map(self.candidates.outcome, sses, ks.tolist()))

    @cached_property
    def _inverse_root(self) -> Floats:
        return np.linalg.inv(self._root[: self.outcome.k, : self.outcome.k]).astype(float)

    @cached_property
    def _rises(self) -> list[float]:
        """bⱼ² / cⱼⱼ for every column at once."""
        inverse = self._inverse_root
        rises = (inverse @ self._root[: self.outcome.k, -1]) ** 2 / np.vecdot(inverse, inverse)
        return np.where(rises > PERFECT * self.candidates.sst, rises, 0).tolist()


def upper(matrix: Floats) -> Floats:
    """The R of a matrix, or of each in a stack."""
    return cast(Floats, np.linalg.qr(matrix, mode="r"))


def _factor(matrix: Floats, k: int, candidates: Candidates) -> tuple[Floats, int]:
    """R of a matrix, less any of its first k columns that are dependent; and how many remain."""
    root = upper(matrix)
    while True:
        is_new = np.abs(root.diagonal()[:k]) > candidates.tolerance
        if len(is_new) == k and is_new.all():
            return root, k
        first = len(is_new) if is_new.all() else int(is_new.argmin())
        root, k = upper(np.delete(root, first, axis=1)), k - 1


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
