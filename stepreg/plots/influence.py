"""Plots of leverage and influence, and added-variable plots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stepreg.analysis.influence import Cutoffs, added_variable, cutoffs_for, row_sheet
from stepreg.analysis.residuals import Array, scattered
from stepreg.errors import InputError
from stepreg.phrases import listed
from stepreg.plots.panels import (
    figure_of,
    grid,
    name_axes,
    name_points,
    points,
    reference_line,
    thin_ticks,
)
from stepreg.plots.style import BLUE, GREY, INK, ORANGE, label, literal, new_axes, scatter

if TYPE_CHECKING:
    from stepreg.model import Model

MOST_NAMED = 5


def plot_influence(model: Model, cutoffs: Cutoffs = "textbook", ax: Axes | None = None) -> Figure:
    """Studentized residuals against leverage. The rows with the largest Cook's distances are named.

    Those are ringed, and a larger ring means a larger distance. Dashed lines mark the cut-offs.
    """
    scattered(model)
    sheet, limits, ax = row_sheet(model), cutoffs_for(model, cutoffs), new_axes(ax)
    shown = np.isfinite(sheet["studentized"])
    x, y, cooks = (sheet[name][shown] for name in ("leverage", "studentized", "cooks_d"))
    points(ax, x, y)
    reference_line(ax)
    if limits["leverage"] < 1:
        ax.axvline(limits["leverage"], color=GREY, linewidth=0.9, linestyle="--", zorder=1)
    for side in (-1, 1) if np.isfinite(limits["studentized"]) else ():
        reference_line(ax, side * limits["studentized"], dashed=True)
    top = _most_influential(cooks)
    areas = 50 + 110 * cooks[top] / (cooks.max(initial=0) or 1)
    ax.scatter(x[top], y[top], areas, facecolors="none", edgecolors=ORANGE, zorder=3)
    ax.margins(0.08)
    ax.set_xlim(left=0)
    worst = np.argsort(-np.abs(y))[:2]
    named = list(dict.fromkeys([*top, *worst[np.abs(y[worst]) > limits["studentized"]]]))
    name_points(ax, x[named], y[named], model.design.rows[shown][named])
    label(ax, "Leverage", "Studentized residual")
    _own_up(ax, "studentized", model.design.rows[~shown])
    return figure_of(ax)


def _own_up(ax: Axes, measure: str, rows: Array) -> None:
    """A row that has no place on the plot, as with leverage 1, is the last one to hide."""
    if len(rows):
        words = f"{measure} undefined for row{'s' * (len(rows) > 1)} {listed(rows.tolist(), 1)}"
        ax.set_xlabel(f"{ax.get_xlabel()}\n({words})", color=INK, fontsize=10)


def _most_influential(cooks: Array) -> Array:
    """The positions of the largest few, and fewer in a very small sample."""
    return np.argsort(-cooks, kind="stable")[: min(MOST_NAMED, 1 + len(cooks) // 8)]


def plot_cooks(model: Model, cutoffs: Cutoffs = "textbook", ax: Axes | None = None) -> Figure:
    """Cook's distance for each row, with the cut-off if any row comes near it."""
    free, ax = scattered(model).free, new_axes(ax)
    rows, cooks = model.design.rows[free], row_sheet(model)["cooks_d"][free]
    drawn = np.argsort(-cooks)[:3000]
    ax.vlines(rows[drawn], 0, cooks[drawn], color=BLUE, rasterized=len(drawn) > 400)
    if cooks.max() > (limit := cutoffs_for(model, cutoffs)["cooks_d"]) / 3:
        reference_line(ax, limit, dashed=True)
    top = _most_influential(cooks)
    ax.margins(y=0.08)
    ax.set_ylim(bottom=0)
    thin_ticks(ax, rows)
    name_points(ax, rows[top], cooks[top], rows[top])
    label(ax, "Row", "Cook's distance")
    _own_up(ax, "distance", model.design.rows[~free])
    return figure_of(ax)


def plot_added_variable(model: Model, position: int, ax: Axes | None = None) -> Figure:
    """One coefficient as a simple regression, with the other columns taken out of both axes."""
    ax = new_axes(ax)
    _draw_added_variable(ax, model, position, is_panel=False)
    name_axes(ax, y=f"{model.design.response.name}, given the others")
    return figure_of(ax)


def plot_added_variables(model: Model, positions: Sequence[int]) -> Figure:
    figure, axes = grid(len(positions))
    for ax, position in zip(axes, positions, strict=True):
        _draw_added_variable(ax, model, position, is_panel=True)
        name_axes(ax, model.names[position])
    for add_label, name in (
        (figure.supxlabel, "Each predictor"),
        (figure.supylabel, literal(model.design.response.name)),
    ):
        add_label(f"{name}, given the others", fontsize=10, color=INK)
    return figure


def _draw_added_variable(ax: Axes, model: Model, position: int, is_panel: bool) -> None:
    x, y = added_variable(model, position)
    ends = np.array([x.min(), x.max()])
    points(ax, x, y, is_panel)
    ax.plot(ends, model.numeric.coefficients[position] * ends, color=ORANGE, linewidth=1.6)
    top = np.argsort(-np.abs(x * model.numeric.residuals))[:2]
    name_points(ax, x[top], y[top], model.design.rows[top])
    name_axes(ax, f"{model.names[position]}, given the others")


def plot_without(model: Model, reduced: Model, ax: Axes | None = None) -> Figure:
    """The scatterplot, with the line through all rows and the line without some."""
    if model.k != 1 or reduced.k != 1:
        raise InputError(
            "Both lines can be drawn only for one predictor that varies in the rows that stay. "
            "To compare the coefficients, use fit.influence_of(rows)."
        )
    design, ax = model.design, new_axes(ax)
    x, gone = design.x[0], ~np.isin(design.rows, reduced.design.rows)
    points(ax, x[~gone], design.y[~gone])
    scatter(ax, x[gone], design.y[gone], group=1, label="Left out")
    ends = np.array([x.min(), x.max()])
    for fit, name, colour, dashes in (
        (model, "All rows", INK, "-"),
        (reduced, "Without them", BLUE, "--"),
    ):
        *intercept, slope = fit.numeric.coefficients
        ax.plot(ends, sum(intercept) + slope * ends, dashes, color=colour, label=name)
    ax.legend(frameon=False, fontsize=9, ncols=3, loc="lower left", bbox_to_anchor=(0, 1))
    if gone.sum() <= 2 * MOST_NAMED:
        name_points(ax, x[gone], design.y[gone], design.rows[gone], mark=False)
    name_axes(ax, design.columns[0].name, design.response.name)
    return figure_of(ax)
