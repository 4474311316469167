"""The right value of a quantity, and what counts as near it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from stepreg.algebra.functions import Value
from stepreg.formulas import Sheet
from stepreg.marking.calculator import keyed_in

_ON_THE_SCALE_OF = {
    "x": ("mean_x", "b0_xy"),
    "y": ("mean_y", "b0", "prediction", "fitted", "observed"),
}


class Key:
    def __init__(self, sheet: Sheet, name: str) -> None:
        self.sheet, self.name = sheet, name
        self.value = self._number(name)
        self.limits = sheet.graph.limits(name)
        self.is_count, self.is_probability = self.limits.is_count, self.limits.is_p_value

    def size(self, value: Value) -> Value:
        """What an error in such a value is measured against.

        That is usually the value itself. But 1% is no small thing in r = 0.995, in a mean year of
        2005, or at an end of the interval 580.4 ± 0.3.
        """
        if self.is_count:
            return 0 * value
        if self.limits.stops_at_one:
            return np.minimum(abs(value), 10 * abs(1 - abs(value)))
        return np.fmin(abs(value), 2 * self._spread + abs(value - self.value))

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
        return float(keyed_in(self.sheet.get(name)))
