"""Unusual rows as documents: which they are, of what kind, and what the fit is without them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from stepreg.algebra.decimals import decimal
from stepreg.algebra.distributions import t_tail
from stepreg.analysis import influence
from stepreg.analysis.masking import joint_cooks_d, pulling_group
from stepreg.analysis.residuals import Array, Residuals, why_no_scatter
from stepreg.document import Block, Heading, Items, Note, Paragraph, Table
from stepreg.errors import InputError
from stepreg.model import Model
from stepreg.phrases import capitalised, counted, joined, rows_text
from stepreg.plots import lazy_figure
from stepreg.report.phrases import say
from stepreg.report.result import Result

KINDS = {"studentized": "outlier", "leverage": "high leverage", "cooks_d": "influential"}
POSITION = {"leverage": "leverage", "standardized": "standardized", "studentized": "studentized"}
INFLUENCE = {
    "cooks_d": "Cook's distance",
    "dffits": "DFFITS",
    "dfbetas": "largest DFBETAS",
    "covratio": "covariance ratio",
}
MOST_LISTED = 10
MOST_COMPARED = 12
ADVICE = (
    "Being unusual is no reason to delete a row. Check it for a mistake, and ask whether it "
    "belongs to the population of interest. If it does, report the fit with and without it."
)


class Unusual(Result):
    """The rows that are `outliers`, have `high_leverage` or are `influential`.

    `group` holds rows that are influential together, if any do.
    """

    def __init__(self, model: Model, cutoffs: influence.Cutoffs = "textbook") -> None:
        super().__init__(f"Unusual rows: {model.formula}")
        self._model, self.cutoffs = model, influence.cutoffs_for(model, cutoffs)
        self._flags = influence.flags(model, self.cutoffs)
        self.outliers, self.high_leverage, self.influential = (
            self._rows(self._flags[name]) for name in KINDS
        )
        self.leverage_one = self._rows(model.numeric.leverages == 1)
        self._group = self._find_group()
        self.group = self._rows(self._group)

    def _rows(self, mask: Array) -> tuple[int, ...]:
        return tuple(self._model.design.rows[mask].tolist())

    def _find_group(self) -> Array:
        model, none = self._model, np.zeros(self._model.n, dtype=bool)
        if why_no_scatter(model):
            return none
        residuals = Residuals.of(model)
        group = pulling_group(residuals, [*model.design.x, model.design.y])
        is_influential = joint_cooks_d(residuals, group) > self.cutoffs["cooks_d"]
        return group if is_influential and group.sum() > 1 else none

    def _data(self) -> Mapping[str, Any]:
        names = ("outliers", "high_leverage", "influential", "leverage_one", "group", "cutoffs")
        return {name: getattr(self, name) for name in names}

    def _blocks(self) -> Iterator[Block]:
        if reason := why_no_scatter(self._model):
            yield Paragraph(f"{reason} Only leverage can be measured.")
            yield Paragraph(self._leverage_line())
            return
        together = [f"Influential together: {_found(self.group)}."] * bool(self.group)
        yield Items(
            [self._outlier_line(), self._leverage_line(), self._influence_line(), *together]
        )
        yield from self._undefined()
        yield from self._table()
        yield lazy_figure(
            self._plot,
            "Studentized residuals against leverage, with the most influential rows numbered.",
            "Outliers lie above or below the dashed lines, and rows of high leverage to the right. "
            "The rows with the largest Cook's distances are ringed and numbered.",
        )
        yield from self._on_group()
        yield from self._on_single_rows()
        if self.outliers or self.influential or self.group:
            yield Note(ADVICE)

    def _plot(self) -> Any:
        from stepreg.plots.influence import plot_influence

        return plot_influence(self._model, self.cutoffs)

    def _outlier_line(self) -> str:
        limit, model = self.cutoffs["studentized"], self._model
        if math.isinf(limit) or model.df_residual < 2:
            return "Outliers: not flagged here."
        expected = 2 * model.n * t_tail(limit, model.df_residual - 1)
        chance = f" Normal errors would give about {expected:,.0f}." if expected >= 0.5 else ""
        return (
            f"Outliers (far from the fit, with a studentized residual beyond ±{limit:g}): "
            f"{_found(self.outliers)}.{chance}"
        )

    def _leverage_line(self) -> str:
        return (
            "High leverage (unusual predictors, with a leverage above "
            f"{say(self.cutoffs['leverage'])}): {_found(self.high_leverage)}."
        )

    def _influence_line(self) -> str:
        return (
            "Influential alone (moving the fit, with a Cook's distance above "
            f"{say(self.cutoffs['cooks_d'])}): {_found(self.influential)}"
            f"{'; but see the warning on leverage 1' * bool(self.leverage_one)}."
        )

    def _undefined(self) -> Iterator[Block]:
        if rows := self.leverage_one:
            has = "has" if len(rows) == 1 else "have"
            yield Note(
                f"{capitalised(rows_text(rows))} {has} leverage 1. Such a row fixes a coefficient "
                "by itself, so the fit passes through it whatever its response. Its standardized "
                "and studentized residuals and its Cook's distance are undefined.",
                "warning",
            )

    def _table(self) -> Iterator[Block]:
        values, changes = influence.measures(self._model), influence.dfbetas(self._model)
        values["dfbetas"] = changes[np.arange(len(changes)), np.abs(changes).argmax(axis=1)]
        flagged = np.flatnonzero(np.any([*(self._flags[name] for name in KINDS), self._group], 0))
        listed = flagged[np.argsort(-values["cooks_d"][flagged], kind="stable")][:MOST_LISTED]
        if not len(listed):
            return

        def cells(i: int, names: Iterable[str]) -> list[str]:
            return [str(self._model.design.rows[i]), *(_cell(values[name][i]) for name in names)]

        some = f"The first {len(listed)} of {len(flagged):,} unusual rows, by Cook's distance."
        rows = [[*cells(i, POSITION), self._kinds(i)] for i in listed]
        header = ["row", *POSITION.values(), "kind"]
        yield Table(header, rows, caption=some * (len(listed) < len(flagged)))
        rows = [cells(i, INFLUENCE) for i in listed]
        yield Table(["row", *INFLUENCE.values()], rows, caption=self._other_cutoffs())

    def _other_cutoffs(self) -> str:
        dffits, dfbetas, covratio = (
            say(self.cutoffs[n]) for n in ("dffits", "dfbetas", "covratio")
        )
        return (
            f"The other cut-offs are ±{dffits} for DFFITS, ±{dfbetas} for DFBETAS, and "
            f"1 ± {covratio} for the covariance ratio."
        )

    def _kinds(self, i: int) -> str:
        kinds = [kind for name, kind in KINDS.items() if self._flags[name][i]]
        return ", ".join(kinds + ["in the group"] * bool(self._group[i]))

    def _on_group(self) -> Iterator[Block]:
        if not self.group:
            return
        yield Heading(f"A group: {rows_text(self.group)}", 2)
        hidden = self._group & ~self._flags["cooks_d"]
        masking = (
            " They mask each other: leave out any one, and the rest hold the fit in place, so "
            "measures of one row at a time understate them."
        )
        yield Paragraph(
            f"These {len(self.group):,} rows lie far from the fit to the other rows, and pull it "
            f"the same way.{masking * bool(hidden.any())}"
        )
        yield from WithAndWithout(self._model, self.group).blocks

    def _on_single_rows(self) -> Iterator[Block]:
        """The most influential row outside the group, or failing any, the worst outlier."""
        cooks = influence.row_sheet(self._model)["cooks_d"]
        suspects = (self._flags["cooks_d"] | self._flags["studentized"]) & ~self._group
        if suspects.any() and (not self.group or self._flags["cooks_d"][suspects].any()):
            row = int(self._model.design.rows[suspects][cooks[suspects].argmax()])
            yield Heading(f"With and without row {row}", 2)
            yield from WithAndWithout(self._model, [row]).blocks


def _found(rows: Sequence[int]) -> str:
    if len(rows) > MOST_LISTED - 2:
        return counted(len(rows), "row")
    return rows_text(rows) if rows else "none"


def _cell(value: float) -> str:
    return f"{value:z.3f}" if 0.001 <= abs(value) < 1000 or not value else decimal(float(value), 2)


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
        rows = [[name, *map(decimal, shifts[name][:2]), _cell(shifts[name][2])] for name in shown]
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
