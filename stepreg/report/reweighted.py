"""Huber and logistic regression as documents: each iteration, and the fit that they settle on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from stepreg.algebra.decimals import decimal, p_value
from stepreg.analysis.huber import NORMAL_MEDIAN, huber
from stepreg.analysis.logistic import event, logistic, probability
from stepreg.data import read_table
from stepreg.document import Block, Heading, Inline, Note, Paragraph, Table
from stepreg.document.progress import progress
from stepreg.formulas import Question, inference
from stepreg.model import Model
from stepreg.model.inputs import Floats
from stepreg.phrases import counted, listed
from stepreg.plots import lazy_figure
from stepreg.report.result import (
    Columns,
    Result,
    frame,
    notes_on_rows,
    records,
    shortened,
)

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: The iterations of a larger model are shown without their coefficients.
MOST_COEFFICIENTS = 6


class Reweighted(Result):
    """A fit that was reached by repeating weighted least squares."""

    converged: bool
    _estimates: Floats
    _history: Sequence[Floats]
    _by_term: Columns
    _by_row: Columns
    _by_iteration: Columns

    def __init__(self, method: str, model: Model) -> None:
        super().__init__(f"{method}: {model.formula}")
        self._model = model

    @property
    def coefficients(self) -> pd.DataFrame:
        return frame(self._term_columns())

    @property
    def observations(self) -> pd.DataFrame:
        design = self._model.design
        return frame({"row": design.rows, "observed": design.y.copy(), **self._by_row})

    @property
    def iterations(self) -> pd.DataFrame:
        """The coefficients at the start, and after each weighted fit."""
        import pandas as pd

        coefficients = pd.DataFrame(self._history, columns=list(self._model.names))
        table = pd.concat([coefficients, pd.DataFrame(self._by_iteration)], axis=1)
        return table.rename_axis("iteration")

    def predict(self, new: Any = None) -> Floats:
        """The fitted values for new rows, for one such as `{"x": 5}`, or else for the data."""
        if new is None:
            return self._model.design.matrix @ self._estimates
        if isinstance(new, Mapping) and not any(np.ndim(value) for value in new.values()):
            new = [new]
        return self._model.new_rows(read_table(new)).matrix @ self._estimates

    def _term_columns(self) -> Columns:
        return {"term": self._model.names, "estimate": self._estimates, **self._by_term}

    def _data(self) -> Mapping[str, Any]:
        return {
            "n": self._model.n,
            "converged": self.converged,
            "coefficients": records(self._term_columns()),
            "iterations": records({"coefficients": self._history, **self._by_iteration}),
        }

    def _iteration_table(self) -> Table:
        names = self._model.names if self._model.p <= MOST_COEFFICIENTS else ()

        def row(i: int) -> list[Inline]:
            values = [*self._history[i][: len(names)], *(c[i] for c in self._by_iteration.values())]
            return [str(i), *("" if np.isnan(value) else decimal(value, 6) for value in values)]

        return Table(["iteration", *names, *self._by_iteration], shortened(len(self._history), row))

    def _ending(self) -> Block:
        done = counted(len(self._history) - 1, "iteration")
        if self.converged:
            return Paragraph(f"The fit stopped changing after {done}.")
        return Note(
            f"The fit did not converge in {done}, so the figures below are not final. Raise "
            "max_iterations, or use fewer terms.",
            "warning",
        )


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


class Logistic(Reweighted):
    """A model of the log-odds that y is 1. If `separated`, no finite estimates exist."""

    def __init__(self, model: Model, level: float = 0.95, max_iterations: int = 100) -> None:
        super().__init__("Logistic regression", model)
        level = float(Question.of(level=level).level)
        with progress("Reweighting") as show:
            self._level, fit = level, logistic(model, max_iterations, show)
        self.converged, self.separated = fit.converged, fit.separated
        self.deviance = np.nan if fit.separated else fit.iterations[-1].deviance
        self.null_deviance, self.aic = fit.null_deviance, self.deviance + 2 * model.p
        self._estimates = fit.coefficients
        self._history = [iteration.coefficients for iteration in fit.iterations]
        self._by_term = fit.wald(level)
        self._by_row = {"log_odds": fit.log_odds, "fitted": probability(fit.log_odds)}
        self._by_iteration = {"deviance": [iteration.deviance for iteration in fit.iterations]}

    def predict(self, new: Any = None) -> Floats:
        """The probabilities for new rows, for one such as `{"x": 5}`, or else for the data."""
        return probability(super().predict(new))

    def plot(self, ax: Axes | None = None) -> Figure:
        """The outcomes and the fitted curve, against the one predictor or the log-odds."""
        from stepreg.plots.beyond import plot_logistic

        return plot_logistic(self._model, self._estimates, self._history[-1], ax)

    def _data(self) -> Mapping[str, Any]:
        names = ("separated", "deviance", "null_deviance", "aic")
        return {**super()._data(), **{name: getattr(self, name) for name in names}}

    def _blocks(self) -> Iterator[Block]:
        yield from notes_on_rows(self._model)
        yield Heading("Iterations", 2)
        yield Paragraph(
            "The model is linear in the log-odds, ln(p / (1 − p)), where p is the chance that "
            f"{event(self._model)}. Start with every coefficient 0. Regress (y − p) / w on the "
            "predictors with weights w = p(1 − p), add the result to the coefficients, and repeat. "
            "The deviance, −2 times the log-likelihood, falls each time."
        )
        yield self._iteration_table()
        yield from [self._separation()] if self.separated else self._result()
        yield lazy_figure(
            self.plot,
            "The outcomes, 0 and 1, against the predictor or the fitted log-odds.",
            "The 0s and 1s lie on opposite sides."
            if self.separated
            else "The curve is the fitted p.",
        )

    def _separation(self) -> Block:
        return Note(
            "Separation: the predictors can be combined so that no 1 lies below a boundary and no "
            "0 above it. Larger coefficients then always fit better, so there are no finite "
            "estimates. Look for a category with only one outcome, or a predictor that splits the "
            "rows. Merge the category, drop the predictor, or collect more data.",
            "warning",
        )

    def _result(self) -> Iterator[Block]:
        yield from [self._ending(), Heading("Result", 2)]
        columns, percent = self._term_columns(), f"{100 * self._level:g}%"
        rows = [
            [row["term"], *((p_value if n == "p" else decimal)(row[n]) for n in list(columns)[1:])]
            for row in records(columns)
        ]
        header = ["term", "estimate", "SE", "z", "p", f"{percent} from", "to", "odds ratio"]
        yield Table(header, rows)
        yield Paragraph(
            "An odds ratio is exp(estimate): the factor by which the odds change with one more "
            "unit of that column, the others held fixed. It is not a ratio of probabilities. The "
            f"deviance is {self.deviance:.2f}, against {self.null_deviance:.2f} with no predictors."
        )
