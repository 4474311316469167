"""Scores for comparing models of the same rows. Each weighs the fit against the model's size."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stepreg.algebra.functions import Value
from stepreg.analysis.candidates import Candidates, Outcome
from stepreg.formulas import criteria, fit

SPELLINGS = {"adj_r2": "adj_r_squared", "adjusted_r_squared": "adj_r_squared", "p_value": "p"}


def cp(sse: Value, n: int, p: Value, full_mse: float) -> Value:
    """Mallows' Cp, which is near p for a model that leaves out nothing of use.

    >>> cp(sse=14, n=10, p=3, full_mse=2)
    3.0
    """
    return sse / full_mse - n + 2 * p


class Scores(NamedTuple):
    """`aic` and `bic` are the short forms, `step_aic` and `step_bic`."""

    k: int
    df_residual: int
    sse: float
    r_squared: float
    adj_r_squared: float
    cp: float
    aic: float
    bic: float

    def cost(self, criterion: str) -> float:
        """The score by a criterion, signed so that lower is better."""
        return -self.adj_r_squared if criterion == "adj_r_squared" else getattr(self, criterion)


def scores(candidates: Candidates, outcomes: Sequence[Outcome]) -> list[Scores]:
    """Every criterion, for each of some models that have residual degrees of freedom."""
    sse, k = map(np.array, zip(*outcomes, strict=True))
    n, p = candidates.n, k + candidates.intercept
    r_squared = fit.r_squared_from_sse(sse, candidates.sst)
    adjusted = fit.adj_r_squared_from_df(r_squared, n - candidates.intercept, n - p)
    columns = [k, n - p, sse, r_squared, adjusted, cp(sse, n, p, _full_mse(candidates))]
    columns += [criteria.step_aic(n, sse, p), criteria.step_bic(n, sse, p)]
    return list(map(Scores, *(column.tolist() for column in columns)))


def _full_mse(candidates: Candidates) -> float:
    df = candidates.df_residual(candidates.full)
    return fit.mse(candidates.outcome(*candidates.full).sse, df) if df else math.nan
