"""The values that each quantity can have, whatever the data."""

import math
from typing import NamedTuple

from stepreg.formulas import Quantity
from stepreg.working.solving.ranges import ANYTHING, Range

#: Ranges keep a spread at least this far above 0, so that dividing by it keeps a sign.
TINY = 1e-130


class Limit(NamedTuple):
    range: Range = ANYTHING
    rule: str = ""  #: follows the quantity's name in a message
    is_count: bool = False
    is_spread: bool = False

    @property
    def working_range(self) -> Range:
        if self.is_count:
            return Range(self.range.low, math.inf)
        return Range(TINY, math.inf) if self.is_spread else self.range


def _count(least: int) -> Limit:
    """Past a billion degrees of freedom, tail areas are no longer accurate."""
    rule = f"must be a whole number from {least} to a billion"
    return Limit(Range(least, 1e9), rule, is_count=True)


NOT_NEGATIVE = Limit(Range(0, math.inf), "cannot be negative")
SPREAD = NOT_NEGATIVE._replace(is_spread=True)

_MEMBERS = {
    _count(2): "n",
    _count(1): "k q df_model df_total",
    _count(0): "df_residual",
    SPREAD: "sum_xx sum_yy sxx syy sjj var_x var_y sd_x sd_y determinant c_bj sst"
    " mse mst s se_bj se_mean se_prediction bj_margin mean_margin prediction_margin new_leverage"
    " t_star f_critical partial_f_critical",
    NOT_NEGATIVE: "sse sse_reduced ssr msr f partial_f cooks_d covratio",
    Limit(Range(-1, 1), "must lie between −1 and 1"): "r r12 r_critical",
    Limit(Range(0, 1), "must lie between 0 and 1"): (
        "r_squared r_squared_reduced r_squared_xj tolerance_bj p_bj p_b1 f_p partial_f_p leverage"
    ),
    Limit(Range(-math.inf, 1), "cannot be above 1"): ("adj_r_squared"),
    Limit(Range(1, math.inf), "cannot be below 1"): "vif_bj se_inflation_bj",
}
_LIMITS = {name: limit for limit, names in _MEMBERS.items() for name in names.split()}


def limit_of(quantity: Quantity) -> Limit:
    return _LIMITS.get(quantity.template, Limit())
