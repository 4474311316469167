"""The numeric solver: least squares in floats, on centred columns, a block of rows at a time.

The columns are 1 (if there is an intercept), the predictors and y, each less its mean. Both ways
of solving reduce them to one small triangle R, from which everything else is read.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from stepreg.model.design import Design
from stepreg.model.inputs import Floats
from stepreg.model.solution import Solution
from stepreg.model.typed import TypedCases

#: Numbers in one block: few enough to stay in the processor's cache.
BLOCK = 80_000


class Centred:
    """The columns 1, x₁ … xₖ, y with `shifts` taken from them, never all held at once."""

    def __init__(self, design: Design, shifts: Floats | None = None) -> None:
        self.design, self.columns = design, (*design.x, design.y)
        self.step = max(BLOCK // (design.p + 1), 4 * design.p)
        self.shifts = np.zeros(design.p + 1) if shifts is None else shifts
        if design.intercept and shifts is None:
            self.shifts[1:] = self._rough_means()

    def _rough_means(self) -> Floats:
        """Evenly spaced rows will do: the column of ones takes up what they leave.

        Measuring from the first row makes a constant column exactly 0.
        """
        first = np.array([column[0] for column in self.columns])
        if (weights := self.design.weights) is not None:
            shares = weights / weights.sum()
            return first + [(column - column[0]) @ shares for column in self.columns]
        every = -(-self.design.n // self.step)
        some = np.array([column[::every] for column in self.columns])
        some -= first[:, None]
        return first + some.sum(axis=1) / some.shape[1]

    def blocks(self, weighted: bool = True) -> Iterator[Floats]:
        """Runs of rows, each with one line for each column."""
        design = self.design
        for start in range(0, design.n, self.step):
            rows = slice(start, min(start + self.step, design.n))
            block = np.empty((design.p + 1, rows.stop - start))
            block[0] = 1
            for j, column in enumerate(self.columns, start=design.intercept):
                np.subtract(column[rows], self.shifts[j], out=block[j])
            if weighted and design.weights is not None:
                block *= np.sqrt(design.weights[rows])
            yield block

    def combined(self, multiples: Floats, weighted: bool = True) -> Floats:
        """Sums of multiples of the columns, for every row."""
        return np.concatenate([block.T @ multiples for block in self.blocks(weighted)])

    def by_cholesky(self) -> Floats | None:
        """R from the cross products: quick, but it loses twice the digits. None if that fails."""
        products = sum(block @ block.T for block in self.blocks())
        assert isinstance(products, np.ndarray)
        squares = products.diagonal().tolist()
        if not all(1e-250 < each < 1e250 for each in squares):
            return None
        products[-1, -1] *= 2  # so that a perfect fit cannot stop the factoring
        try:
            factor = np.linalg.cholesky(products).T
        except np.linalg.LinAlgError:
            return None
        factor[-1, -1] = math.sqrt(max(factor[-1, -1] ** 2 - squares[-1], 0))
        return factor

    def by_qr(self) -> Floats:
        """R by reflections, taking in one block at a time."""
        factor: Floats = np.zeros((self.design.p + 1, self.design.p + 1))
        for block in self.blocks():
            factor = triangle(np.hstack([factor.T, block]).T)
        return factor


def triangle(matrix: Floats) -> Floats:
    """The R of a QR factoring, with no negative number on its diagonal."""
    factor = np.asarray(np.linalg.qr(matrix, mode="r"))
    return factor * np.where(factor.diagonal() < 0, -1, 1)[:, None]


class FloatSolution(Solution):
    """The solution that is read from R."""

    def __init__(self, centred: Centred, factor: Floats) -> None:
        self.design, self._centred, self._factor = centred.design, centred, factor
        self._first = first = int(self.design.intercept)
        self._root = np.linalg.inv(factor[:-1, :-1])
        self._solved = self._root @ factor[:-1, -1]
        self.coefficients, self.inverse_root = self._solved.copy(), self._root.copy()
        self.effects = factor[:-1, -1].copy()
        if first:
            shifts, y_shift = centred.shifts[:-1], centred.shifts[-1]
            self.coefficients[0] += y_shift - shifts @ self._solved
            self.inverse_root[0] -= shifts @ self._root
            self.effects[0] += y_shift * factor[0, 0]
        self.ssr = float(self.effects[first:] @ self.effects[first:])
        self._set_error(float(factor[-1, -1]))

    def _set_error(self, length: float) -> None:
        self.error_length, self.sse = length, length * length
        self.sst = self.ssr + self.sse

    def recount_error(self) -> None:
        """Take SSE from the residuals: SST − SSR loses digits when the fit is very close."""
        multiples = np.append(-self._solved, 1)
        lengths = [np.linalg.norm(multiples @ block) for block in self._centred.blocks()]
        self._set_error(math.hypot(*lengths))

    def at(self, matrix: Floats, typed: TypedCases) -> tuple[Floats, Floats]:
        shifted = matrix - self._centred.shifts[:-1]
        predictions = shifted @ self._solved + self._centred.shifts[-1]
        return predictions, np.square(shifted @ self._root).sum(axis=1)

    @cached_property
    def condition(self) -> float:
        """κ: the condition number of the predictors' correlation matrix."""
        if len(self.design.columns) < 2:
            return 1.0
        eigenvalues = np.linalg.eigvalsh(self.correlations[:-1, :-1])
        return eigenvalues[-1] / eigenvalues[0] if eigenvalues[0] > 0 else math.inf

    @cached_property
    def residuals(self) -> Floats:
        if not self.error_length:
            return np.zeros(self.design.n)
        return self._centred.combined(np.append(-self._solved, 1), weighted=False)

    @cached_property
    def fitted(self) -> Floats:
        about_mean = self._centred.combined(np.append(self._solved, 0), weighted=False)
        return about_mean + self._centred.shifts[-1]

    @cached_property
    def basis(self) -> Floats:
        return np.concatenate([block.T for block in self._basis_blocks()])

    def _basis_blocks(self) -> Iterator[Floats]:
        return (self._root.T @ block[:-1] for block in self._centred.blocks())

    @cached_property
    def means(self) -> Floats:
        if not self._first:
            return self._centred.shifts
        return self._centred.shifts[1:] + self._factor[0, 1:] / self._factor[0, 0]

    @cached_property
    def scales(self) -> Floats:
        return np.hypot.reduce(self._factor[self._first :, self._first :], axis=0)

    @cached_property
    def correlations(self) -> Floats:
        with np.errstate(all="ignore"):
            scaled = self._factor[self._first :, self._first :] / self.scales
            return scaled.T @ scaled
