"""The small plots of exercises. They are stored as points, and written straight out as SVG.

A plot is a dict: `x`, `y`, `x_label`, `y_label`, `title`, `alt`, and optionally `style` ("joined"
or "bars"), `groups` (one label a point), `marks` ([place, label] pairs), `rows` (the number of each
point) and `lines` (each with `x`, `y` and `label`); `x_range` and `y_range` widen the axes.
Its ink is the colour of the text round it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import product
from typing import Any, Literal, TypeAlias

from stepreg.document.characters import one_line
from stepreg.plots.ticks import round_ticks

Plot: TypeAlias = dict[str, Any]

WIDTH, HEIGHT, LEFT, RIGHT, BOTTOM = 380, 280, 58, 368, 236
#: Colours that can be told apart by colour-blind readers, on a light page and on a dark one.
COLOURS = ("#2f86c9", "#d55e00", "#009e73", "#cc79a7", "#b58900")
#: A circle, a triangle, a square, a diamond and a triangle on its point, each about its centre.
SHAPES = (
    "h0", "m0-3 3 5h-6z", "m-2-2h4v4h-4z", "m0-3 3 3-3 3-3-3z", "m0 3 3-5h-6z"
)  # fmt: skip
DASHES = ("none", "7 4", "2 3")


@dataclass(frozen=True)
class Axis:
    """A range of values, and the pixels that its ends fall on."""

    low: float
    high: float
    start: float
    end: float

    @staticmethod
    def of(values: Sequence[float], start: float, end: float) -> Axis:
        low, high = min(values), max(values)
        room = 0.07 * (high - low) or abs(low) / 10 or 1
        return Axis(low - room, high + room, start, end)

    def __call__(self, value: float) -> int:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start))

    def ticks(self) -> list[tuple[int, str]]:
        """Three to seven round values.

        >>> [text for _, text in Axis(-0.25, 0.62, 0, 100).ticks()]
        ['−0.2', '0', '0.2', '0.4', '0.6']
        """
        values = round_ticks(self.low, self.high, 7 if max(-self.low, self.high) < 1e4 else 5)
        return [(self(value), f"{value:.7g}".replace("-", "−")) for value in values]


def axes(plot: Plot) -> tuple[Axis, Axis]:
    xs, ys = plot["x"] + plot.get("x_range", []), plot["y"] + plot.get("y_range", [])
    for line in plot.get("lines", []):
        xs, ys = xs + line["x"], ys + line["y"]
    if plot.get("style") == "bars":
        xs, ys = [*xs, xs[0] - _bar(plot) / 2, xs[-1] + _bar(plot) / 2], [*ys, 0]
    return Axis.of(xs, LEFT, RIGHT), Axis.of(ys, BOTTOM, 28 if _legend(plot) else 10)


def rows_of(plot: Plot) -> list[int]:
    return plot.get("rows") or list(range(1, len(plot["x"]) + 1))


def places_of(plot: Plot) -> list[tuple[int, int]]:
    """Where the points are drawn, in pixels from the top left."""
    across, up = axes(plot)
    return [(across(x), up(y)) for x, y in zip(plot["x"], plot["y"], strict=True)]


def numbered(plot: Plot) -> Plot:
    """With its row's number beside each point, for picking one on paper or in a terminal."""
    return plot | {"marks": [[place, str(row)] for place, row in enumerate(rows_of(plot))]}


def svg(plot: Plot) -> str:
    across, up = axes(plot)
    pieces = [
        *_frame(plot, across, up),
        *_lines(plot, across, up),
        *(_bars if plot.get("style") == "bars" else _points)(plot, across, up),
        *_marks(plot, across, up),
        *_legend(plot),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" '
        f'height="{HEIGHT}" role="img" aria-label="{_safe(plot["alt"])}" fill="currentColor" '
        f'font-family="sans-serif" font-size="13" text-anchor="middle" stroke-linecap="round" '
        f'stroke-linejoin="round">{"".join(pieces)}</svg>'
    )


def _safe(words: str) -> str:
    return escape(one_line(words))


def _text(x: float, y: float, words: str, more: str = "") -> str:
    return f'<text x="{x}" y="{y}"{more}>{_safe(words)}</text>'


def _path(steps: str, colour: str, width: float, more: str = "") -> str:
    return f'<path d="{steps}" stroke="{colour}" stroke-width="{width}"{more}/>'


def _frame(plot: Plot, across: Axis, up: Axis) -> Iterator[str]:
    xs, ys = across.ticks(), up.ticks()
    grid = [f"M{x} {BOTTOM}V{up.end}" for x, _ in xs] + [f"M{LEFT} {y}H{RIGHT}" for y, _ in ys]
    yield _path("".join(grid), "currentColor", 1, ' opacity=".1"')
    yield _path(
        f"M{LEFT} {up.end}V{BOTTOM}H{RIGHT}", "currentColor", 1, ' fill="none" opacity=".6"'
    )
    yield from (_text(x, BOTTOM + 17, words) for x, words in xs)
    yield f'<g text-anchor="end">{"".join(_text(LEFT - 5, y + 4, words) for y, words in ys)}</g>'
    yield _text((LEFT + RIGHT) // 2, HEIGHT - 6, plot["x_label"])
    yield _text(-(BOTTOM + up.end) // 2, 12, plot["y_label"], ' transform="rotate(-90)"')


def _through(xs: Sequence[float], ys: Sequence[float], across: Axis, up: Axis) -> str:
    return "M" + " ".join(f"{across(x)} {up(y)}" for x, y in zip(xs, ys, strict=True))


def _line_style(number: int) -> str:
    return f' fill="none" stroke-dasharray="{DASHES[number % len(DASHES)]}" opacity=".75"'


def _lines(plot: Plot, across: Axis, up: Axis) -> Iterator[str]:
    for number, line in enumerate(plot.get("lines", [])):
        steps = _through(line["x"], line["y"], across, up)
        yield _path(steps, "currentColor", 1.5, _line_style(number))
    if plot.get("style") == "joined":
        yield _path(_through(plot["x"], plot["y"], across, up), COLOURS[0], 1, ' fill="none"')


def _levels(plot: Plot) -> list[str]:
    return sorted(set(plot.get("groups", [""])))


def _dots(places: list[tuple[int, int]], group: int, size: float = 7) -> str:
    """All of a group's points in one path. A dot is a line of no length with round ends."""
    shape, colour = SHAPES[group % len(SHAPES)], COLOURS[group % len(COLOURS)]
    steps = "".join(f"M{x} {y}{shape}" for x, y in places)
    return _path(steps, colour, size if shape == "h0" else 2.5, f' fill="{colour}"')


def _points(plot: Plot, across: Axis, up: Axis) -> Iterator[str]:
    groups = plot.get("groups", [""] * len(plot["x"]))
    points = list(zip(plot["x"], plot["y"], groups, strict=True))
    for number, level in enumerate(_levels(plot)):
        places = [(across(x), up(y)) for x, y, group in points if group == level]
        yield _dots(places, number, 7 if len(points) <= 40 else 5.5 if len(points) <= 120 else 4)


def _bar(plot: Plot) -> float:
    return plot["x"][1] - plot["x"][0]


def _bars(plot: Plot, across: Axis, up: Axis) -> Iterator[str]:
    half = _bar(plot) / 2
    steps = "".join(
        f"M{across(x - half) + 1} {up(0)}V{up(y)}H{across(x + half) - 1}V{up(0)}z"
        for x, y in zip(plot["x"], plot["y"], strict=True)
    )
    yield f'<path d="{steps}" fill="{COLOURS[0]}"/>'


def _marks(plot: Plot, across: Axis, up: Axis) -> Iterator[str]:
    if len(plot.get("marks", [])) == len(plot["x"]):
        for (_, label), (x, y) in zip(plot["marks"], label_places(plot), strict=True):
            yield _text(x, y + 4, label, ' font-size="11"')
        return
    for place, label in plot.get("marks", []):
        x, y = across(plot["x"][place]), up(plot["y"][place])
        yield f'<circle cx="{x}" cy="{y}" r="7" fill="none" stroke="currentColor"/>'
        yield _text(x + (15 if x < RIGHT - 24 else -15), y + 4, label, ' font-weight="bold"')


def label_places(plot: Plot) -> list[tuple[int, int]]:
    """The centre of each mark's label: on the side of its point where it covers least ink."""
    points = places_of(plot)
    inked = set().union(*(_pixels(point, 4, 4) for point in points))
    chosen = []
    for place, label in plot["marks"]:
        (x, y), half = points[place], 1 + 3 * len(label)
        sides = [(x, y - 10), (x, y + 10), (x + half + 5, y), (x - half - 5, y)]
        chosen.append(min(sides, key=lambda side: len(_pixels(side, half, 5) & inked)))
        inked |= _pixels(chosen[-1], half, 5)
    return chosen


def _pixels(centre: tuple[int, int], across: int, up: int) -> set[tuple[int, int]]:
    x, y = centre
    return set(product(range(x - across, x + across), range(y - up, y + up)))


def _legend(plot: Plot) -> list[str]:
    pieces, x = [], LEFT + 8
    for number, level in enumerate(_levels(plot) if "groups" in plot else []):
        pieces += [_dots([(x, 12)], number), _text(x + 8, 16, level, ' text-anchor="start"')]
        x += 26 + 7 * len(level)
    for number, line in enumerate(plot.get("lines", [])):
        if line["label"]:
            pieces.append(_path(f"M{x} 12h22", "currentColor", 1.5, _line_style(number)))
            pieces.append(_text(x + 27, 16, line["label"], ' text-anchor="start"'))
            x += 42 + 7 * len(line["label"])
    return pieces


def png(plot: Plot) -> bytes:
    return picture(plot, "png")


def picture(plot: Plot, format: Literal["png", "pdf"]) -> bytes:
    """The plot through matplotlib, for LaTeX and for systems that take no SVG."""
    from stepreg.plots import style

    ax = style.new_axes(size=(4.2, 3.1))
    groups = plot.get("groups", [""] * len(plot["x"]))
    if plot.get("style") == "bars":
        ax.bar(plot["x"], plot["y"], 0.95 * _bar(plot))
    for number, level in enumerate(_levels(plot) if plot.get("style") != "bars" else []):
        x, y = ([v for v, g in zip(plot[a], groups, strict=True) if g == level] for a in "xy")
        style.scatter(ax, x, y, group=number, label=style.literal(level))
    if plot.get("style") == "joined":
        ax.plot(plot["x"], plot["y"], color=style.BLUE, linewidth=0.8)
    for number, line in enumerate(plot.get("lines", [])):
        dashes, label = ("-", "--", ":")[number % 3], style.literal(line["label"])
        ax.plot(line["x"], line["y"], dashes, color=style.INK, linewidth=1.1, label=label)
    for place, label in plot.get("marks", []):
        at = plot["x"][place], plot["y"][place]
        ax.annotate(style.literal(label), at, (5, 4), textcoords="offset points", weight="bold")
    if _legend(plot):
        ax.legend(frameon=False, fontsize=9)
    across, up = axes(plot)
    ax.set(xlim=(across.low, across.high), ylim=(up.low, up.high))
    style.label(ax, plot["x_label"], plot["y_label"])
    return style.image(ax, format)
