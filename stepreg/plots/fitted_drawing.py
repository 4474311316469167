"""Drawing the data with their fit, and the residuals. Both plots run across the same scale."""

from matplotlib.axes import Axes

from stepreg.model.inputs import Floats
from stepreg.plots import style
from stepreg.plots.fitted_view import View

#: Names of groups are slanted if together they have more letters than this.
LEVEL_LETTERS = 32


def fit(view: View, ax: Axes) -> Axes:
    _points(view, ax, view.model.design.y, view.model.numeric.fitted)
    for group, rows in enumerate(view.groups.values()):
        colour = style.COLOURS[group] if view.kind == "lines" else style.ORANGE
        ax.plot(*view.line(rows), color=colour, linewidth=1.8, zorder=3)
    if view.kind == "lines":
        _key(view, ax)
    observed = "observed " if view.kind == "agreement" else ""
    style.label(ax, view.x_label, view.with_unit(view.y_name, observed))
    return ax


def residuals(view: View, ax: Axes) -> Axes:
    errors = view.model.numeric.residuals
    _points(view, ax, errors, 0)
    ax.axhline(0, color=style.INK if view.kind == "lines" else style.ORANGE, linewidth=1.2)
    reach = 1.12 * abs(errors).max() or 1
    ax.set_ylim(-reach, reach)
    style.label(ax, view.x_label, "residual")
    return ax


def _points(view: View, ax: Axes, y: Floats, fitted: Floats | float) -> None:
    if view.has_segments:
        ax.vlines(view.x, fitted, y, color=style.GREY, linewidth=0.9, zorder=1)
    if view.kind == "lines":
        for group, rows in enumerate(view.groups.values()):
            style.scatter(ax, view.x[rows], y[rows], group, among=len(y))
    else:
        style.scatter(ax, view.x, y)
    if view.kind == "groups":
        _name_groups(ax, [style.literal(level, 16) for level in view.groups])


def _name_groups(ax: Axes, names: list[str]) -> None:
    crowded = len(names) * max(map(len, names)) > LEVEL_LETTERS
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    ax.set_xticks(range(len(names)), names, minor=False, **slant)
    ax.set_xlim(-0.6, len(names) - 0.4)


def _key(view: View, ax: Axes) -> None:
    """The key stands above the plot, where it can hide no point."""
    names = [style.literal(level, 14) for level in view.groups]
    marks = [style.scatter(ax, [], [], group) for group in range(len(names))]
    ax.legend(
        marks, names, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False, fontsize=9,
        ncols=3 if max(map(len, names)) <= 10 else 2, handletextpad=0, columnspacing=0.8,
    )  # fmt: skip
