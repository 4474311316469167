"""Logistic regression as a document: the iterations, and the odds ratios."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from stepreg.algebra.decimals import decimal, p_value
from stepreg.analysis.logistic import event, logistic, one_sided_levels, probability
from stepreg.document import Block, Heading, Note, Paragraph, Table
from stepreg.document.progress import progress
from stepreg.formulas import Question
from stepreg.model import Model
from stepreg.model.inputs import Floats
from stepreg.phrases import listed
from stepreg.plots import lazy_figure
from stepreg.report.result import notes_on_rows, records
from stepreg.report.reweighted import Reweighted
from stepreg.working.numbers import percent

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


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
        cause = "Look for a category with only one outcome, or a predictor that splits the rows."
        if levels := list(one_sided_levels(self._model)):
            cause = f"Only one outcome occurs with {listed(levels)}."
        return Note(
            "Separation: the predictors can be combined so that no 1 lies below a boundary and no "
            "0 above it. Larger coefficients then always fit better, so there are no finite "
            f"estimates. {cause} Merge the category, drop the predictor, or collect more data.",
            "warning",
        )

    def _result(self) -> Iterator[Block]:
        yield from [self._ending(), Heading("Result", 2)]
        columns, level = self._term_columns(), percent(self._level)
        rows = [
            [row["term"], *((p_value if n == "p" else decimal)(row[n]) for n in list(columns)[1:])]
            for row in records(columns)
        ]
        header = ["term", "estimate", "SE", "z", "p", f"{level} from", "to", "odds ratio"]
        yield Table(header, rows)
        yield Paragraph(
            "An odds ratio is exp(estimate): the factor by which the odds change with one more "
            "unit of that column, the others held fixed. It is not a ratio of probabilities. The "
            f"deviance is {self.deviance:.2f}, against {self.null_deviance:.2f} with no predictors."
        )
