"""One part's marking as a plain list of intervals, for pages and learning management systems.

The judge is asked about each value that matters, so the list holds no marking logic of its own.
It carries no follow-through, and only the commonest results of early rounding.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from stepreg.algebra.decimals import round_to
from stepreg.algebra.functions import Value
from stepreg.marking.calculator import keep_digits
from stepreg.marking.equivalence import differs_in_general
from stepreg.marking.judging import ALLOWANCE, ROUNDED_EARLY
from stepreg.marking.key import Key
from stepreg.marking.mistakes.slips import slips
from stepreg.marking.problem import Problem
from stepreg.marking.replay import Replay
from stepreg.marking.targets import Precision
from stepreg.marking.verdicts import Mark

#: How many results of rounded working get a band each.
MOST_ROUNDED = 6


class Band(NamedTuple):
    low: float
    high: float
    credit: float
    feedback: str
    verdict: str
    mistakes: tuple[str, ...]


class Place(NamedTuple):
    """An interval, and an answer that is typical of it."""

    typed: str
    centre: float
    reach: float


def bands(problem: Problem, part: str, mark: Callable[[str], Mark]) -> list[Band]:
    """The key comes first. A band is left out if an earlier one holds nearly all of it."""
    key = problem.key(problem.quantities[part])
    if math.isnan(key.value):
        return []
    found: list[Band] = []
    for typed, centre, reach in _places(problem, key, problem.targets[part].precision):
        is_covered = any(_covers(band, centre, reach) for band in found)
        if not is_covered and (marked := mark(typed)).verdict not in ("wrong", "unreadable"):
            reach += 1e-11 * abs(centre)
            low, high = float(f"{centre - reach:.13g}"), float(f"{centre + reach:.13g}")
            found.append(
                Band(low, high, marked.credit, marked.feedback, marked.verdict, marked.mistakes)
            )
    return found


def _covers(band: Band, centre: float, reach: float) -> bool:
    return band.low <= centre - 0.95 * reach and centre + 0.95 * reach <= band.high


def _places(problem: Problem, key: Key, precision: Precision) -> Iterator[Place]:
    """In the judge's order, so that a mistake near the key comes before the allowance."""

    def place(value: float, allowance: float = 0) -> Place:
        half = 0 if key.is_count else precision.unit(value) / 2
        return Place(precision.write(value), value, float(allowance * key.size(value)) + half)

    def points(replay: Replay) -> Iterator[Place]:
        values = _commonest(replay[key.name], precision)
        return (place(value) for value in values if abs(value - key.value) > allowed.reach)

    wrong = [value for _, value in problem.evidence.usual_values(key.name) if math.isfinite(value)]
    wrong += [factor * key.value for _, factor in slips(key)]
    short = _one_digit_fewer(precision).write(key.value)
    allowed = place(key.value, ALLOWANCE)
    yield place(key.value)
    yield Place(short, float(short), 0)
    yield from (place(value) for value in wrong if abs(value - key.value) <= 2 * allowed.reach)
    yield allowed._replace(typed=repr(key.value + 0.01 * allowed.reach))
    yield from points(problem.evidence.careful)
    yield from (place(value, ALLOWANCE) for value in wrong)
    yield from points(problem.evidence.rough)


def _commonest(values: Value, precision: Precision) -> list[float]:
    figures, decimals = precision.figures, precision.decimals
    values = values[np.isfinite(values)]
    written = keep_digits(values, figures) if decimals is None else round_to(values, decimals)
    counts = Counter(map(float, np.ravel(written)))
    return [value for value, _ in counts.most_common(MOST_ROUNDED + 1)]


def _one_digit_fewer(precision: Precision) -> Precision:
    if precision.decimals is None:
        return Precision(max(precision.figures - 1, 1))
    return Precision(decimals=max(precision.decimals - 1, 0))


def confusable(problem: Problem, part: str) -> list[str]:
    """The mistakes in a part's own step that the marking could not tell from its key."""
    name, target = problem.quantities[part], problem.targets[part]
    key, replay = problem.key(name), problem.evidence.careful_mistaken
    unit = 0 if key.is_count else target.precision.unit(key.value)
    reach = ALLOWANCE * key.size(key.value) + unit + 1e-9 * abs(key.value)
    rows = [row for row, cause in enumerate(replay.causes, 1) if cause.step == name]
    own = problem.network.asked[name]
    near = [
        (route, abs(replay[name][row, 0] - key.value))
        for row, route in zip(rows, problem.network.steps[name].wrong, strict=True)
        if route.label != ROUNDED_EARLY
    ]
    ids = [
        route.label
        for route, gap in near
        if gap <= reach
        and (route in own or differs_in_general(problem.sheet.graph.setting, name, route.tree))
    ]
    return list(dict.fromkeys(ids))
