"""Variance inflation for each term, generalised to terms of several columns (Fox and Monette)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from stepreg.errors import InputError

if TYPE_CHECKING:
    from stepreg.model import Model


class Inflation(NamedTuple):
    term: str
    vif: float
    tolerance: float
    df: int
    se_inflation: float  #: VIF^(1/(2·df)), which is comparable between terms of any df


def inflations(model: Model) -> list[Inflation]:
    """For one column the VIF is cⱼⱼ·Sⱼⱼ. For several, each factor becomes a determinant."""
    if not model.design.intercept:
        raise InputError(
            "A VIF measures predictors from their means, so it needs a model with an intercept. "
            "Fit the model without the `0 +`."
        )
    solution, lines = model.numeric, []
    root = solution.inverse_root[1:] * solution.scales[:-1, None]
    inverse = root @ root.T  # of the predictors' correlation matrix
    for term in model.full_design.terms:
        positions = model.design.terms.get(term, ())
        if len(positions) == 1:
            log_vif = math.log(inverse[positions[0], positions[0]])
        else:
            block = np.ix_(positions, positions)
            log_vif = np.linalg.slogdet([inverse[block], solution.correlations[block]])[1].sum()
        lines.append(_inflation(term, len(positions), max(log_vif, 0)))
    return lines


def _inflation(term: str, df: int, log_vif: float) -> Inflation:
    """A term with no column left is an exact combination of the others."""
    if df == 0:
        return Inflation(term, math.inf, 0, 0, math.inf)
    vif = math.exp(log_vif) if log_vif < 700 else math.inf
    return Inflation(term, vif, 1 / vif, df, math.exp(log_vif / (2 * df)))
