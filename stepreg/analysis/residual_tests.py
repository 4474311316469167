"""Tests on residuals: for changing variance, for non-normality and for curvature."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import special

from stepreg.analysis.residuals import Array, Residuals, orthonormal
from stepreg.formulas.inference import f_from_r_squared

if TYPE_CHECKING:
    from stepreg.model import Model

#: The Shapiro–Wilk p-value has been worked out for samples of these sizes only.
SHAPIRO_WILK_SIZES = range(3, 5001)


class Outcome(NamedTuple):
    """A test's result. It is all NaN if the test cannot be made."""

    statistic: float = math.nan
    df: float = math.nan
    p: float = math.nan
    share: float = math.nan  #: the R² of the test's own regression, if it has one


def breusch_pagan(model: Model, studentized: bool = True) -> Outcome:
    """Regress the squared residuals on the predictors. Koenker's studentized statistic is n·R²."""
    squares = Residuals.of(model).values ** 2
    deviations, basis = squares / squares.mean() - 1, _plain_basis(model)
    explained, total = np.sum((basis.T @ deviations) ** 2), deviations @ deviations
    df = basis.shape[1] - 1
    if df == 0:
        return Outcome()
    share = explained / total if total > 1e-20 else 0.0
    statistic = model.n * share if studentized else explained / 2
    return Outcome(float(statistic), df, float(special.chdtrc(df, statistic)), float(share))


def _plain_basis(model: Model) -> Array:
    """A basis for the predictors and an intercept, with no weights."""
    design = model.design
    if design.intercept and design.weights is None:
        return model.numeric.basis
    columns = np.column_stack([np.ones(model.n), *(x - x.mean() for x in design.x)])
    return orthonormal(columns / (np.linalg.norm(columns, axis=0) + np.finfo(float).tiny))


def shapiro_wilk(values: Array) -> Outcome:
    """W is close to the squared correlation in the Q–Q plot."""
    from scipy import stats

    if len(values) not in SHAPIRO_WILK_SIZES or not np.ptp(values):
        return Outcome()
    statistic, p = stats.shapiro(values / np.abs(values).max())
    return Outcome(float(statistic), p=float(p))


def skewness_and_kurtosis(values: Array) -> tuple[float, float]:
    """The moment coefficients, which are 0 and 3 for a normal distribution."""
    z = (values - values.mean()) / values.std()
    return float(np.mean(z**3)), float(np.mean(z**4))


def jarque_bera(values: Array) -> Outcome:
    """A test of normality for large samples, from the skewness and the kurtosis."""
    skewness, kurtosis = skewness_and_kurtosis(values)
    statistic = len(values) * (skewness**2 / 6 + (kurtosis - 3) ** 2 / 24)
    return Outcome(statistic, 2, float(special.chdtrc(2, statistic)))


def added_columns(residuals: Residuals, columns: Sequence[Array]) -> Outcome:
    """The partial F test for adding these columns to the model."""
    new = residuals.new_directions(columns)
    share = np.sum((new.T @ residuals.values) ** 2) / residuals.sse
    return f_test(share, new.shape[1], residuals.df - new.shape[1])


def f_test(share: float, df: int, df_left: int) -> Outcome:
    """The F test that `df` columns explain this share of a sum of squares only by chance."""
    if df < 1 or df_left < 1:
        return Outcome()
    f = f_from_r_squared(min(share, 1 - 1e-16), df, df_left)
    return Outcome(float(f), df, float(special.fdtrc(df, df_left, f)), float(share))


def square(values: Array, centre: bool = True) -> Array:
    """The column that tests for curvature. If the model has a line in it, centring saves digits."""
    centred = values - values.mean() if centre else values
    return (centred / (np.abs(centred).max() or 1)) ** 2
