"""A chart is a small plot that is stored as plain data. This is where things lie in one.

It is a dict: `x`, `y`, `x_label`, `y_label`, `title`, `alt`, and optionally `style` ("joined" or
"bars"), `groups` (one label a point), `marks` ([place, label] pairs), `rows` (the number of each
point) and `lines` (each with `x`, `y` and `label`); `x_range` and `y_range` widen the axes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from stepreg.document.characters import shortened
from stepreg.plots.ticks import round_ticks

Chart: TypeAlias = dict[str, Any]

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 380, 280, 58, 368, 10, 236
#: In pixels: a row of the legend, and a letter in it.
ROW, LETTER = 18, 7
LONGEST_KEY = 36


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
        return round(self.place(value))

    def place(self, value: float) -> float:
        """Between pixels, as the points of a line must be if it is to look straight."""
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self) -> list[tuple[int, str]]:
        """Three to seven round values.

        >>> [text for _, text in Axis(-0.25, 0.62, 0, 100).ticks()]
        ['−0.2', '0', '0.2', '0.4', '0.6']
        """
        values = round_ticks(self.low, self.high, 7 if max(-self.low, self.high) < 1e4 else 5)
        return [(self(value), f"{value:.7g}".replace("-", "−")) for value in values]


class Key(NamedTuple):
    """An entry in the legend, for a group or a line, and the pixel at which it starts."""

    words: str
    is_line: bool
    number: int
    x: int
    y: int


def axes(chart: Chart) -> tuple[Axis, Axis]:
    xs, ys = chart["x"] + chart.get("x_range", []), chart["y"] + chart.get("y_range", [])
    for line in chart.get("lines", []):
        xs, ys = xs + line["x"], ys + line["y"]
    if chart.get("style") == "bars":
        xs, ys = [*xs, xs[0] - bar_width(chart) / 2, xs[-1] + bar_width(chart) / 2], [*ys, 0]
    top = max((key.y + ROW - 2 for key in legend(chart)), default=TOP)
    return Axis.of(xs, LEFT, RIGHT), Axis.of(ys, BOTTOM, top)


def legend(chart: Chart) -> Iterator[Key]:
    """In up to four rows above the axes, where it hides nothing."""
    entries = [(level, False, number) for number, level in enumerate(groups_of(chart))]
    entries += [(line["label"], True, number) for number, line in enumerate(chart.get("lines", []))]
    x, y = LEFT, 12
    for words, is_line, number in (entry for entry in entries if entry[0]):
        short = shortened(words, LONGEST_KEY)
        width = (46 if is_line else 30) + LETTER * len(short)
        if x > LEFT and x + width > WIDTH + 12:
            x, y = LEFT, y + ROW
        if y < 4 * ROW:
            yield Key(short, is_line, number, x, y)
        x += width


def groups_of(chart: Chart) -> dict[str, list[int]]:
    """The places of each group's points. Without groups, all make one that has no name."""
    labels = chart.get("groups", [""] * len(chart["x"]))
    return {
        level: [place for place, label in enumerate(labels) if label == level]
        for level in sorted(set(labels))
    }


def bar_width(chart: Chart) -> float:
    return chart["x"][1] - chart["x"][0]


def rows_of(chart: Chart) -> list[int]:
    return chart.get("rows") or list(range(1, len(chart["x"]) + 1))


def pixels_of(chart: Chart) -> list[tuple[int, int]]:
    """Where the points are drawn, from the top left."""
    across, up = axes(chart)
    return [(across(x), up(y)) for x, y in zip(chart["x"], chart["y"], strict=True)]


def is_ringed(chart: Chart) -> bool:
    """Marked points have rings, unless that would be all of them."""
    return len(chart.get("marks", [])) < len(chart["x"])
