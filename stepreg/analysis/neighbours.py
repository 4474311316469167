"""The model of some terms, and the models that are one term away from it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from stepreg.analysis.candidates import PERFECT, Candidates, Outcome
from stepreg.model.inputs import Floats

#: When a column with a larger VIF leaves, the inverse keeps too few digits, and is made afresh.
LARGE_VIF = 1e6


class Subset:
    """It holds the candidates' R, turned so that the model's k columns lie in the first k rows.

    Turning changes no SSE, and the other rows are what the model leaves of each column. A column
    enters or leaves by one reflection, so a search never has to factor a matrix again.
    """

    def __init__(self, candidates: Candidates, terms: Sequence[str]) -> None:
        self.candidates, self.terms = candidates, tuple(terms)
        self._turned = candidates.root.copy()
        self._held: list[int] = []  #: the model's columns, less any that depend on earlier ones
        self._inverse = np.zeros((0, 0))  #: of the first k rows of those columns
        self._fill()

    @property
    def outcome(self) -> Outcome:
        errors = self._turned[len(self._held) :, -1]
        return self.candidates.outcome(errors @ errors, len(self._held))

    def plus(self, term: str) -> Subset:
        return self._copy((*self.terms, term))._fill()

    def minus(self, term: str) -> Subset:
        smaller = self._copy(tuple(other for other in self.terms if other != term))
        for position in self.candidates.columns[term]:
            if position in smaller._held:
                row = smaller._inverse[smaller._held.index(position)]
                if row @ row > LARGE_VIF:
                    return Subset(self.candidates, smaller.terms)
                smaller._release(position)
        return smaller._fill()

    def drops(self) -> Iterator[tuple[str, Outcome]]:
        """Each term that may leave, and the fit without it. An interaction holds its margins in.

        SSE rises by b'C⁻¹b, where b is the term's coefficients and C its block of (X'X)⁻¹.
        """
        (sse, k), inverse, candidates = self.outcome, self._inverse, self.candidates
        margins = set().union(*(candidates.margins[term] for term in self.terms))
        is_whole = k == len(candidates.positions(self.terms))
        effects, rows = self._turned[:k, -1], {position: i for i, position in enumerate(self._held)}
        rises = (inverse @ effects) ** 2 / np.vecdot(inverse, inverse)
        sses = (sse + rises * (rises > PERFECT * candidates.sst)).tolist()
        for term in (term for term in self.terms if term not in margins):
            columns = candidates.columns[term]
            if not is_whole:  # a dependent column may take the term's place
                yield term, self.minus(term).outcome
            elif len(columns) == 1:
                yield term, Outcome(sses[rows[columns[0]]], k - 1)
            else:
                lost = effects @ np.linalg.qr(inverse[[rows[each] for each in columns]].T).Q
                yield term, Outcome(sse + float(lost @ lost), k - len(columns))

    def additions(self) -> Iterator[tuple[str, Outcome]]:
        """Each term that may enter, and the fit with it. An interaction waits for its margins."""
        candidates, inside, singly = self.candidates, set(self.terms), self._with_each_column()
        for term, columns in candidates.columns.items():
            if term not in inside and candidates.margins[term] <= inside:
                yield term, singly[columns[0]] if len(columns) == 1 else self._with(columns)

    def _with_each_column(self) -> list[Outcome]:
        """Regress what is left of y on what is left of each column, all at once."""
        k = len(self._held)
        xs, y = self._turned[k:, :-1].T, self._turned[k:, -1]
        lengths = np.linalg.norm(xs, axis=1)
        is_new = lengths > self.candidates.tolerance
        xs = xs / np.where(is_new, lengths, np.inf)[:, None]
        errors = y - xs * (xs @ y)[:, None]
        return list(map(self.candidates.outcome, np.vecdot(errors, errors), (k + is_new).tolist()))

    def _with(self, columns: Sequence[int]) -> Outcome:
        left = self._turned[len(self._held) :]
        directions, lengths, _ = np.linalg.svd(left[:, columns], full_matrices=False)
        new = directions[:, lengths > self.candidates.tolerance]
        errors = left[:, -1] - new @ (left[:, -1] @ new)
        return self.candidates.outcome(errors @ errors, len(self._held) + new.shape[1])

    def _copy(self, terms: tuple[str, ...]) -> Subset:
        other = copy(self)
        other.terms, other._turned, other._held = terms, self._turned.copy(), [*self._held]
        return other

    def _fill(self) -> Subset:
        held = set(self._held)
        for position in self.candidates.positions(self.terms):
            if position not in held:
                self._take(position)
        return self

    def _take(self, position: int) -> None:
        """Turn what is left of a column into row k, unless next to nothing is left."""
        k, column = len(self._held), self._turned[:, position]
        if math.sqrt(column[k:] @ column[k:]) <= self.candidates.tolerance:
            return
        if column[k + 1 :].any():
            _reflect(self._turned[k:], column[k:], onto=0)
        inverse = np.eye(k + 1)
        inverse[:k, :k], inverse[:k, k] = self._inverse, -(self._inverse @ column[:k])
        inverse[:, k] /= column[k]
        self._held, self._inverse = [*self._held, position], inverse

    def _release(self, position: int) -> None:
        """A column's row of the inverse is at right angles to the others. Turn it into the last."""
        k, place = len(self._held), self._held.index(position)
        own, others = self._inverse[place], np.delete(self._inverse, place, axis=0)
        _reflect(self._turned[:k], own, onto=k - 1)
        _reflect(others.T, own, onto=k - 1)
        self._inverse = others[:, :-1]
        del self._held[place]


def _reflect(rows: Floats, vector: Floats, onto: int) -> None:
    """Householder's reflection that turns a vector along one axis, made on `rows` in place."""
    mirror = vector / math.sqrt(vector @ vector)
    mirror[onto] += math.copysign(1, mirror[onto])
    rows -= (mirror / abs(mirror[onto]))[:, None] * (mirror @ rows)
