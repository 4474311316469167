"""The right value of a quantity, and what counts as near it."""

from __future__ import annotations

import re
from functools import cached_property

import numpy as np

from stepreg.algebra.functions import Value
from stepreg.formulas import Sheet
from stepreg.marking.calculator import keyed_in

COUNT = re.compile(r"n|k|q|df_\w+")
PROBABILITY = re.compile(r"p_b\d+|\w*f_p")
PROPORTION = re.compile(rf"{PROBABILITY.pattern}|\w*r_squared\w*|tolerance_b\d+|leverage|r")
AT_MOST_ONE = re.compile(r"r|r12|r_critical|\w*r_squared\w*")
NEVER_NEGATIVE = re.compile(
    r"s|sxx|syy|(ss|ms)[tre]|(var|sd|se|df|vif)_\w+|\w+_margin|f|partial_f|cooks_d"
)
_ON_THE_SCALE_OF = {
    "x": ("mean_x", "b0_xy"),
    "y": ("mean_y", "b0", "prediction", "fitted", "observed"),
}


def possible_range(name: str) -> tuple[float, float]:
    if name in ("r", "r12"):
        return -1, 1
    if PROPORTION.fullmatch(name) and name != "adj_r_squared":
        return 0, 1
    return 0 if NEVER_NEGATIVE.fullmatch(name) else -np.inf, np.inf


class Key:
    def __init__(self, sheet: Sheet, name: str) -> None:
        self.sheet, self.name = sheet, name
        self.value = self._number(name)
        self.is_count = bool(COUNT.fullmatch(name))
        self.is_probability = bool(PROBABILITY.fullmatch(name))
        self.is_proportion = bool(PROPORTION.fullmatch(name))

    def size(self, value: Value) -> Value:
        """What an error in such a value is measured against.

        That is usually the value itself. But 1% is no small thing in r = 0.995, in a mean year of
        2005, or at an end of the interval 580.4 ± 0.3.
        """
        if self.is_count:
            return 0 * value
        if AT_MOST_ONE.fullmatch(self.name):
            return np.minimum(abs(value), 10 * abs(1 - abs(value)))
        return np.fmin(abs(value), 2 * self._spread + abs(value - self.value))

    def allows(self, value: float) -> bool:
        """Whether any data at all could give this value."""
        low, high = possible_range(self.name)
        return low <= value <= high

    @cached_property
    def _spread(self) -> float:
        """An interval's margin, or the spread of the data; NaN where neither applies."""
        if self.name.endswith(("_lower", "_upper")):
            return self._number(self.name[:-5] + "margin")
        for axis, names in _ON_THE_SCALE_OF.items():
            if self.name in names:
                return self._number(f"sd_{axis}") + abs(self.value - self._number(f"mean_{axis}"))
        return np.nan

    def _number(self, name: str) -> float:
        return float(keyed_in(self.sheet[name])) if name in self.sheet else np.nan
