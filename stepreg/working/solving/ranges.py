"""Arithmetic on ranges. The result holds every value that numbers in the ranges could give."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from stepreg.algebra import distributions
from stepreg.algebra.functions import LOOKUPS
from stepreg.algebra.tree import Apply, Expr, Number, Symbol

#: Each result is widened by this share, which is more than floats and look-ups can be out by.
SLACK, LOOKUP_SLACK = 1e-14, 1e-8


class Range(NamedTuple):
    low: float
    high: float

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def within(self, other: Range) -> Range:
        return Range(max(self.low, other.low), min(self.high, other.high))

    def widened(self, share: float = SLACK) -> Range:
        low, high = self
        return Range(low * (1 - math.copysign(share, low)), high * (1 + math.copysign(share, high)))


ANYTHING = Range(-math.inf, math.inf)


def range_of(tree: Expr, ranges: Mapping[str, Range]) -> Range:
    """All that a tree could come to.

    >>> low, high = range_of(Symbol("r") ** 2, {"r": Range(-0.5, 0.25)})
    >>> low, round(high, 9)
    (0.0, 0.25)
    """
    if isinstance(tree, Symbol):
        return ranges[tree.name]
    if isinstance(tree, Number):
        return Range(float(tree.digits), float(tree.digits))
    assert isinstance(tree, Apply)
    operands = [range_of(operand, ranges) for operand in tree.operands]
    if tree.function in LOOKUPS:
        return _looked_up(tree.function, *operands)
    result = OPERATIONS[tree.function](*operands)
    return result.widened() if result.low <= result.high else ANYTHING


def _product(a: Range, b: Range) -> Range:
    corners = [x * y if x and y else 0.0 for x in a for y in b]
    return Range(min(corners), max(corners))


def _quotient(a: Range, b: Range) -> Range:
    if b.holds(0):
        return ANYTHING
    return _product(a, Range(1 / b.high, 1 / b.low))


def _size(a: Range) -> Range:
    return Range(max(a.low, -a.high, 0.0), max(-a.low, a.high))


def _power(a: Range, power: Range) -> Range:
    return _product(_size(a), _size(a)) if power == (2, 2) else ANYTHING


def _looked_up(function: str, point: Range, *dfs: Range) -> Range:
    """Tail areas and cut-offs fall as their first operand rises."""
    if not all(df.low > 0 and df.high - df.low < 0.5 for df in dfs):
        return ANYTHING
    if function.endswith("cutoff") and not 1e-100 < point.low <= point.high < 1:
        return ANYTHING
    look_up = getattr(distributions, function)
    corners = [look_up(end, *(round(df.low) for df in dfs)) for end in point]
    return Range(min(corners), max(corners)).widened(LOOKUP_SLACK)


OPERATIONS: dict[str, Callable[..., Range]] = {
    "+": lambda a, b: Range(a.low + b.low, a.high + b.high),
    "-": lambda a, b: Range(a.low - b.high, a.high - b.low),
    "*": _product,
    "/": _quotient,
    "^": _power,
    "neg": lambda a: Range(-a.high, -a.low),
    "abs": _size,
    "log": lambda a: Range(*(math.log(end) if end > 0 else -math.inf for end in a)),
    "sqrt": lambda a: Range(math.sqrt(max(a.low, 0)), math.sqrt(max(a.high, 0))),
}
