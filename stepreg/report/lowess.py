"""LOWESS as a document: the method, each pass, and the curve."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from stepreg.algebra.decimals import decimal
from stepreg.analysis.lowess import lowess
from stepreg.document import Block, Paragraph, Table
from stepreg.errors import InputError
from stepreg.model import Model
from stepreg.model.inputs import Floats
from stepreg.model.new_cases import as_table
from stepreg.plots import lazy_figure
from stepreg.report.result import Columns, Result, frame, notes_on_rows, records, shortened

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Lowess(Result):
    """A smooth curve through a scatterplot."""

    def __init__(self, model: Model, span: float = 2 / 3, iterations: int = 3) -> None:
        super().__init__(f"LOWESS: {model.formula}")
        design = model.design
        if len(design.terms) != 1 or model.k != 1 or design.columns[0].parts[0].level is not None:
            raise InputError('LOWESS needs one numeric predictor that varies, as in "y ~ x".')
        if design.weights is not None:
            raise InputError("LOWESS sets its own weights, so it cannot take a weighted fit.")
        self._model, self._smooth = model, lowess(design.x[0], design.y, span, iterations)
        self._names = design.columns[0].name, design.response.name

    @property
    def curve(self) -> pd.DataFrame:
        """By row, in order of x: x, y, the curve's height, and the row's robustness weight."""
        return frame(self._curve())

    @property
    def iterations(self) -> pd.DataFrame:
        return frame(self._passes())

    def predict(self, x: Any = None) -> Floats:
        """The curve's height for new rows, at x as plotted, or else at each row. NaN beyond it."""
        if isinstance(x, Mapping) or hasattr(x, "columns"):
            x = self._model.new_rows(as_table(x, self._model.design.asked.inputs)).matrix[:, -1]
        x = self._model.design.x[0] if x is None else x
        try:
            return np.interp(
                np.asarray(x, float), self._smooth.x, self._smooth.fitted, np.nan, np.nan
            )
        except (TypeError, ValueError):
            raise InputError(f"Give values of {self._names[0]}: a number, or a list.") from None

    def plot(self, ax: Axes | None = None) -> Figure:
        """The points and the curve."""
        from stepreg.plots.beyond import plot_lowess

        return plot_lowess(self._smooth, *self._names, ax)

    def _curve(self) -> Columns:
        smooth = self._smooth
        fit = {"fitted": smooth.fitted, "weight": smooth.passes[-1].weights}
        return {"row": self._model.design.rows[smooth.order], "x": smooth.x, "y": smooth.y, **fit}

    def _passes(self) -> Columns:
        y, passes = self._smooth.y, self._smooth.passes
        return {
            "iteration": range(len(passes)),
            "ignored": [int((each.weights == 0).sum()) for each in passes],
            "median_residual": [float(np.median(np.abs(y - each.fitted))) for each in passes],
        }

    def _data(self) -> Mapping[str, Any]:
        return {"iterations": records(self._passes()), "curve": records(self._curve())}

    def _blocks(self) -> Iterator[Block]:
        (x, y), n = self._names, self._model.n
        yield from notes_on_rows(self._model)
        yield Paragraph(
            f"At each value of {x}, fit a line to the nearest {self._smooth.neighbours:,} of the "
            f"{n:,} points, and take its height there. A point has weight (1 − u³)³, where u is "
            "its distance as a share of the furthest one's. Later iterations multiply that by a "
            "robustness weight, (1 − v²)², where v is its residual over six times the median |e|."
        )
        yield _table(["iteration", "rows with weight 0", "median |e|"], self._passes())
        yield _table(["row", x, y, "curve", "robustness weight"], self._curve())
        yield lazy_figure(
            self.plot,
            f"{y} against {x}, with a smooth curve through the points.",
            "A smaller span follows the points more closely. The ends are the least certain.",
        )


def _table(header: list[str], columns: Columns) -> Table:
    values = list(columns.values())
    rows = shortened(len(values[0]), lambda i: [decimal(float(each[i]), 5) for each in values])
    return Table(header, rows)
