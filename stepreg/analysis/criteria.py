"""Scores for comparing models of the same rows. Each weighs the fit against the model's size."""

import math
from typing import NamedTuple

from stepreg.algebra.functions import Value, log
from stepreg.analysis.candidates import Candidates, Outcome
from stepreg.formulas import fit


def aic(sse: Value, n: Value, p: Value) -> Value:
    """Akaike's criterion for a model with p coefficients, in the form that R's `step` prints.

    >>> float(aic(sse=10, n=10, p=3))
    6.0
    """
    return n * log(sse / n) + 2 * p


def bic(sse: Value, n: Value, p: Value) -> Value:
    """Schwarz's criterion. From 8 rows on, it charges more for a coefficient than AIC does."""
    return n * log(sse / n) + p * log(n)


def cp(sse: float, n: int, p: int, full_mse: float) -> float:
    """Mallows' Cp, which is near p for a model that leaves out nothing of use.

    >>> cp(sse=14, n=10, p=3, full_mse=2)
    3.0
    """
    return sse / full_mse - n + 2 * p


class Scores(NamedTuple):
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


def score(candidates: Candidates, outcome: Outcome) -> Scores:
    """Every criterion, for a model that has residual degrees of freedom."""
    (sse, k), n = outcome, candidates.n
    p, df = k + candidates.intercept, candidates.df_residual(outcome)
    r_squared = fit.r_squared_from_sse(sse=sse, sst=candidates.sst)
    adjusted = fit.adj_r_squared_from_df(
        r_squared, df_total=n - candidates.intercept, df_residual=df
    )
    mallows = cp(sse, n, p, _full_mse(candidates))
    return Scores(k, df, sse, r_squared, adjusted, mallows, aic(sse, n, p), bic(sse, n, p))


def _full_mse(candidates: Candidates) -> float:
    df = candidates.df_residual(candidates.full)
    return fit.mse(candidates.outcome(*candidates.full).sse, df) if df else math.nan
