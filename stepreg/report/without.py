"""A fit with and without some rows, as a document."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from stepreg.algebra.decimals import decimal
from stepreg.analysis import influence
from stepreg.analysis.masking import joint_cooks_d
from stepreg.analysis.residuals import Residuals, why_no_scatter
from stepreg.document import Block, Paragraph, Table
from stepreg.errors import InputError
from stepreg.model import Model
from stepreg.phrases import joined, rows_text
from stepreg.plots import lazy_figure
from stepreg.report.phrases import measure_text, say
from stepreg.report.result import Result

MOST_COMPARED = 12


class WithAndWithout(Result):
    """The fit with and without some `rows`. `cooks_d` is their joint Cook's distance."""

    def __init__(self, model: Model, rows: Sequence[int]) -> None:
        if not len(rows):
            raise InputError("Name at least one row to leave out.")
        self._all, self._rest = model, model.without_rows(rows)
        gone = ~np.isin(model.design.rows, self._rest.design.rows)
        self.rows = tuple(model.design.rows[gone].tolist())
        has_scatter = not why_no_scatter(model)
        self.cooks_d = joint_cooks_d(Residuals.of(model), gone) if has_scatter else math.nan
        super().__init__(f"With and without {rows_text(self.rows)}")

    def _shifts(self) -> dict[str, tuple[float, float, float]]:
        """For each coefficient: with, without, and the change in standard errors."""
        without = dict(zip(self._rest.names, self._rest.numeric.coefficients, strict=True))
        before, errors = self._all.numeric.coefficients, self._all.numeric.standard_errors
        after = np.array([without.get(name, math.nan) for name in self._all.names])
        with np.errstate(all="ignore"):
            lines = np.column_stack([before, after, (after - before) / errors]).tolist()
        return {name: tuple(line) for name, line in zip(self._all.names, lines, strict=True)}

    def _data(self) -> Mapping[str, Any]:
        keys = ("with", "without", "change_in_se")
        lines = [{"term": t, **dict(zip(keys, v, strict=True))} for t, v in self._shifts().items()]
        return {"rows": self.rows, "cooks_d": self.cooks_d, "coefficients": lines}

    def _blocks(self) -> Iterator[Block]:
        shifts = self._shifts()
        largest = sorted(shifts, key=lambda name: -np.nan_to_num(abs(shifts[name][2]), nan=np.inf))
        shown = [name for name in shifts if name in largest[:MOST_COMPARED]]
        rows = [
            [name, *map(decimal, shifts[name][:2]), measure_text(shifts[name][2])] for name in shown
        ]
        whole = [
            [title, *(decimal(model.value(name)) for model in (self._all, self._rest))]
            for name, title in (("n", "n"), ("s", "s"), ("r_squared", "R²"))
        ]
        caption = f"The {len(shown)} coefficients that change most." * (len(shown) < len(shifts))
        yield Table(["term", "with", "without", "change, in SEs"], rows, whole, caption)
        yield Paragraph(" ".join([self._distance(), *self._changes()]))
        if self._all.k == 1 and self._rest.names == self._all.names:
            yield lazy_figure(
                self._plot,
                f"The data, and the fitted line with and without {rows_text(self.rows)}.",
                "The solid line is fitted to all the rows, and the dashed line leaves out the "
                "triangles.",
            )

    def _plot(self) -> Any:
        from stepreg.plots.influence import plot_without

        return plot_without(self._all, self._rest)

    def _distance(self) -> str:
        if math.isnan(self.cooks_d):
            return why_no_scatter(self._all) or (
                "Without these rows some coefficient cannot be estimated, so the coefficients "
                "need not mean the same in the two fits, and Cook's distance is undefined."
            )
        if len(self.rows) == 1:
            return f"Its Cook's distance is {say(self.cooks_d)}."
        gone = np.isin(self._all.design.rows, self.rows)
        alone = np.nanmax(influence.row_sheet(self._all)["cooks_d"][gone])
        return (
            f"Together they have a Cook's distance of {say(self.cooks_d)}; the largest of any one "
            f"alone is {say(alone)}."
        )

    def _changes(self) -> Iterator[str]:
        slopes = list(self._shifts().items())[self._all.design.intercept :]
        if turned := [name for name, (a, b, shift) in slopes if a * b < 0 and abs(shift) > 0.5]:
            yield f"The sign changes for {joined(turned)}."
        elif all(abs(shift) < 1 for _, _, shift in self._shifts().values()):
            yield "No coefficient moves by as much as its standard error."
