"""Pieces that the diagnostic and exploring plots share: grids, boxes and named points."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from stepreg.analysis.axes import MOST_IN_PANEL, MOST_POINTS, Axis
from stepreg.analysis.residuals import Array
from stepreg.document.characters import one_line
from stepreg.plots.style import BLUE, GREY, INK, literal, new_figure, scatter

#: In inches: one of many panels.
SMALL = (2.5, 2.1)
MOST_COLUMNS = 3
#: With more levels than this, each box shrinks to a line, and only some levels are named.
MOST_BOXES = 12

_NAME: dict[str, Any] = {
    "textcoords": "offset points",
    "ha": "center",
    "va": "center",
    "fontsize": 8,
    "color": INK,
    "in_layout": False,
    "bbox": {"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5},
}


def figure_of(ax: Axes) -> Figure:
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure


def grid(count: int) -> tuple[Figure, list[Axes]]:
    """So many small panels, in rows that are as full as can be."""
    rows = math.ceil(count / MOST_COLUMNS)
    columns = math.ceil(count / rows)
    scale = {1: 1.7, 2: 1.3}.get(columns, 1)
    size = (scale * SMALL[0] * columns, max(scale * SMALL[1] * rows, 2.7))
    figure, axes = new_figure(rows, columns, size=size)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def points(ax: Axes, x: Array, y: Array, is_panel: bool = False) -> None:
    """A scatterplot that stays quick and small however many rows, or panels, there are."""
    most = MOST_IN_PANEL if is_panel else MOST_POINTS
    if len(x) > most:
        ends = most // 200
        extremes = [np.argpartition(v, ends)[:ends] for v in (x, -x, y, -y)]
        sample = np.random.default_rng(0).choice(len(x), most - 4 * ends, replace=False)
        chosen = np.unique(np.concatenate([sample, *extremes]))
        x, y = x[chosen], y[chosen]
    shapes = scatter(ax, x, y)
    if is_panel and len(x) > 60:
        shapes.set(rasterized=True, sizes=0.6 * shapes.get_sizes())
    thin_ticks(ax, x)


def thin_ticks(ax: Axes, x: Array) -> None:
    """Leave room between long numbers, and put whole numbers on whole ticks."""
    if len(x) and isinstance(ax.xaxis.get_major_locator(), MaxNLocator):
        ax.locator_params(axis="x", integer=bool(np.all(x == np.round(x))))
        if np.abs(x).max() >= 1e4 or np.ptp(x) < np.abs(x).max() / 20:
            ax.locator_params(axis="x", nbins=3 if _inches(ax)[0] > 2 else 2)


def reference_line(ax: Axes, y: float = 0, dashed: bool = False) -> None:
    ax.axhline(y, color=GREY, linewidth=0.9, linestyle="--" if dashed else "-", zorder=1)


def boxes(ax: Axes, axis: Axis, values: Array) -> None:
    """A box plot of the values for each level of a category."""
    order = np.argsort(axis.values, kind="stable")
    used, starts = np.unique(axis.values[order], return_index=True)
    groups, places = np.split(values[order], starts[1:]), np.arange(len(used))
    if len(used) > MOST_BOXES:
        low, middle, high = np.transpose([np.quantile(g, [0.25, 0.5, 0.75]) for g in groups])
        ax.vlines(places, low, high, color=BLUE, alpha=0.45, rasterized=True)
        ax.plot(places, middle, ".", color=INK, markersize=2.5, rasterized=True)
    else:
        draw_boxes(ax, groups, places)
    name_levels(ax, [axis.levels[int(level)] for level in used])


def draw_boxes(ax: Axes, groups: Sequence[Array], places: Array) -> None:
    faint = {"markersize": 3, "markerfacecolor": BLUE, "markeredgewidth": 0, "alpha": 0.5}
    ax.boxplot(
        groups,
        positions=places,
        widths=0.55,
        patch_artist=True,
        showcaps=False,
        boxprops={"facecolor": BLUE + "30", "edgecolor": BLUE},
        whiskerprops={"color": BLUE},
        medianprops={"color": INK, "linewidth": 1.5},
        flierprops={**faint, "rasterized": sum(map(len, groups)) > 2000},
    )


def _inches(ax: Axes) -> Array:
    """About how wide and high the axes will be."""
    return np.array(ax.get_position().size) * figure_of(ax).get_size_inches()


def name_axes(ax: Axes, x: str = "", y: str = "") -> None:
    """Label the axes with users' names, on two lines if one would be longer than the axis."""
    for name, axis, inches in zip((x, y), (ax.xaxis, ax.yaxis), _inches(ax), strict=True):
        if name:
            room = max(int(12 * inches), 8)
            lines = textwrap.wrap(one_line(name), room)
            shown = filter(None, [*lines[:1], " ".join(lines[1:])])
            axis.set_label_text("\n".join(literal(line, room) for line in shown), c=INK, size=10)


def name_levels(ax: Axes, levels: Sequence[str]) -> None:
    """Label positions 0, 1, 2… with levels, slanted or upright if they would touch."""
    step = 1 if len(levels) <= MOST_BOXES else math.ceil(len(levels) / 6)
    names = [literal(x if len(x) <= 14 else f"{x[:7]}…{x[-6:]}") for x in levels[::step]]
    room = _inches(ax)[0] / len(names)
    ax.set_xticks(range(0, len(levels), step), names)
    if room < 0.22 and max(map(len, names)) > 1:
        ax.tick_params(axis="x", labelrotation=90)
    elif 13 * room < max(map(len, names)) + 1:
        for text in ax.get_xticklabels():
            text.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")


def name_points(ax: Axes, x: Array, y: Array, names: Array, mark: bool = True) -> None:
    """Mark some points, and name each wherever that covers no other name or named point."""
    if mark:
        scatter(ax, x, y, s=12, color=INK, alpha=1, zorder=4)
    ax.autoscale_view()
    size = 72 * _inches(ax)
    spots = ax.transLimits.transform(np.column_stack([x, y])) * size
    taken = [(spot, 3.0) for spot in spots]
    for point, spot, name in zip(zip(x, y, strict=True), spots, map(str, names), strict=True):
        half = 2.7 * len(name)
        for offset in _offsets(half):
            centre = spot + offset
            is_inside = (abs(centre - size / 2) < size / 2 - (half, 3)).all()
            if is_inside and all((abs(centre - at) > (half + w, 8.5)).any() for at, w in taken):
                taken.append((centre, half))
                ax.annotate(name, point, offset, **_NAME)
                break


def _offsets(half_width: float) -> list[tuple[float, float]]:
    """Places for a name, in points from its point, the best first."""
    side = half_width + 9
    return [(across * side, up) for up in (0, 11, -11) for across in (1, -1, 0) if across or up]
