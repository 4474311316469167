"""Huber regression as a document: the iterations, and the rows that lost weight."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from stepreg.algebra.decimals import decimal
from stepreg.analysis.huber import NORMAL_MEDIAN, huber
from stepreg.document import Block, Heading, Note, Paragraph, Table
from stepreg.document.progress import progress
from stepreg.formulas import inference
from stepreg.model import Model
from stepreg.phrases import counted, listed
from stepreg.plots import lazy_figure
from stepreg.report.result import notes_on_rows
from stepreg.report.reweighted import Reweighted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Huber(Reweighted):
    """A robust fit. `scale` estimates σ, and `observations` has each row's final weight."""

    def __init__(self, model: Model, c: float = 1.345, max_iterations: int = 200) -> None:
        super().__init__("Huber regression", model)
        with progress("Reweighting") as show:
            self._c, self._fit = c, huber(model, c, max_iterations, show)
        fit, last = self._fit, self._fit.iterations[-1]
        self.converged, self.scale = fit.converged, 0.0 if fit.collapsed else last.scale
        self._estimates = last.coefficients
        self._history = [iteration.coefficients for iteration in fit.iterations]
        self._by_term = {"se": fit.se, "t": inference.t_bj(last.coefficients, fit.se)}
        fitted = model.design.y - fit.residuals
        self._by_row = {"fitted": fitted, "residual": fit.residuals, "weight": fit.weights}
        self._by_iteration = {
            "scale": [iteration.scale for iteration in fit.iterations],
            "downweighted": [iteration.downweighted for iteration in fit.iterations],
        }

    def plot(self, ax: Axes | None = None) -> Figure:
        """With one predictor, both lines. Otherwise, the residuals. Triangles lost weight."""
        from stepreg.plots.beyond import plot_huber

        return plot_huber(self._model, self._fit, ax)

    def _data(self) -> Mapping[str, Any]:
        return {**super()._data(), "scale": self.scale}

    def _blocks(self) -> Iterator[Block]:
        yield from notes_on_rows(self._model)
        yield Heading("Iterations", 2)
        yield Paragraph(
            f"Start from least squares. The scale is the median of |e| over {NORMAL_MEDIAN}. "
            f"A row within {self._c:g} scales of the fit has weight 1, and any other has weight "
            f"{self._c:g} × scale / |e|. Fit with those weights, and repeat."
        )
        yield from [self._iteration_table(), self._ending(), Heading("Result", 2)]
        if self._fit.collapsed:
            yield Note("Most rows lie exactly on the fit: the scale is 0, and there is no SE.")
        columns = [*self._term_columns().values(), self._history[0]]
        rows = [[term, *map(decimal, rest)] for term, *rest in zip(*columns, strict=True)]
        yield Table(["term", "estimate", "SE", "t", "least squares"], rows)
        yield Paragraph(self._lightest())
        yield lazy_figure(
            self.plot,
            "The rows and the robust fit, with the rows that lost weight marked as triangles.",
            "The rows furthest from the fit have the least say in it.",
        )
        yield Note(
            "Huber's method resists outliers in y. A point with high leverage can pull the fit so "
            "close that its residual looks small, and then it keeps its weight."
        )

    def _lightest(self) -> str:
        weights, rows = self._fit.weights, self._model.design.rows
        if not (count := self._fit.iterations[-1].downweighted):
            return "Every row keeps its full weight, so this is the least-squares fit."
        least = [f"row {rows[i]} ({decimal(weights[i], 2)})" for i in weights.argsort()[:5][:count]]
        return (
            f"{counted(count, 'row')} of {len(rows):,} lost weight. Least weight: {listed(least)}."
        )
