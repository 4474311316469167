"""Groups of rows that pull the fit together, and so hide each other from one-row measures.

Leaving out one of four like points changes little, since three remain. So first find the fit to
the bulk of the rows (least trimmed squares), and then ask which rows that fit cannot predict.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stepreg.algebra.distributions import t_cutoff
from stepreg.analysis.residuals import NEGLIGIBLE, Array, Residuals

#: The share of the spare rows (n − p) that may be set aside in the search for the bulk.
TRIMMED = 0.25
#: With fewer residual degrees of freedom, there is no bulk to speak of.
LEAST_DF = 10
#: The chance that some row of a sound data set lies beyond the cut-off.
ALPHA = 0.01
MOST_STEPS = 8


@dataclass(frozen=True, eq=False)
class _Refit:
    """The fit without some rows, worked out from the fit with them."""

    aside: Array  #: which rows are left out
    inverse: Array  #: (X'X)⁻¹ of the rows that stay, in the coordinates of the basis
    errors: Array  #: of all rows, about this fit

    @property
    def sse(self) -> float:
        return float(np.sum(self.errors[~self.aside] ** 2))


def _refit(residuals: Residuals, aside: Array) -> _Refit:
    """The small ridge keeps a coefficient as it was if all of its rows are left out."""
    gone = residuals.basis[aside]
    inverse = np.linalg.inv((1 + 1e-10) * np.eye(gone.shape[1]) - gone.T @ gone)
    shift = inverse @ (gone.T @ residuals.values[aside])
    return _Refit(aside, inverse, residuals.values + residuals.basis @ shift)


def joint_cooks_d(residuals: Residuals, aside: Array) -> float:
    """Cook's distance for leaving out several rows at once; NaN if a coefficient needs them."""
    refit = _refit(residuals, aside)
    if np.abs(refit.inverse).max() > 1 / NEGLIGIBLE:
        return np.nan
    moved = np.sum((refit.errors - residuals.values) ** 2)
    return float(moved / (residuals.basis.shape[1] * residuals.sse / residuals.df))


def pulling_group(residuals: Residuals, columns: Sequence[Array]) -> Array:
    """Which rows lie far from the fit to the bulk and pull it the same way.

    `columns` are the data (predictors and response), which suggest where to start looking.
    """
    if residuals.df < LEAST_DF:
        return np.zeros(len(residuals.values), dtype=bool)
    starts = (residuals.leverages, np.abs(residuals.values), _remoteness(columns))
    bulk = min((_concentrated(residuals, start) for start in starts), key=lambda fit: fit.sse)
    return _pulling_together(residuals, _readmitted(residuals, bulk))


def _remoteness(columns: Sequence[Array]) -> Array:
    """Distance from the medians, which a cluster cannot drag as it does the means."""
    total = np.zeros(len(columns[0]))
    for column in columns:
        distance = np.abs(column - np.median(column))
        if typical := np.median(distance):
            total += (distance / typical) ** 2
    return total


def _concentrated(residuals: Residuals, oddness: Array) -> _Refit:
    """Set the oddest rows aside, refit, set the worst-fitting aside, and so on."""
    count = int(TRIMMED * residuals.df)
    fit = _refit(residuals, _largest(oddness, count))
    for _ in range(MOST_STEPS):
        previous, fit = fit, _refit(residuals, _largest(np.abs(fit.errors), count))
        if fit.sse > 0.995 * previous.sse:
            break
    return fit


def _largest(values: Array, count: int) -> Array:
    chosen = np.zeros(len(values), dtype=bool)
    chosen[np.argpartition(values, -count)[-count:]] = True
    return chosen


def _readmitted(residuals: Residuals, fit: _Refit) -> _Refit:
    """Take back each row that lies inside its prediction interval, until no more do."""
    for _ in range(MOST_STEPS):
        df, gone = residuals.df - int(fit.aside.sum()), residuals.basis[fit.aside]
        variances = (fit.sse / df + 1e-14 * residuals.sse) * (
            1 + np.sum(gone @ fit.inverse * gone, 1)
        )
        cutoff = t_cutoff(ALPHA / (2 * len(fit.errors)), df)
        beyond = np.abs(fit.errors[fit.aside]) > cutoff * np.sqrt(variances)
        if beyond.all():
            break
        fit = _refit(residuals, _among(fit.aside, beyond))
    return fit


def _pulling_together(residuals: Residuals, fit: _Refit) -> Array:
    """The rows set aside whose pull on the coefficients is within 60° of their total pull."""
    pulls = residuals.basis[fit.aside] * fit.errors[fit.aside, None]
    total = pulls.sum(axis=0)
    lengths = np.linalg.norm(pulls, axis=1) * np.linalg.norm(total)
    return _among(fit.aside, pulls @ total > lengths / 2)


def _among(rows: Array, chosen: Array) -> Array:
    """A mask of all rows, from a mask of some."""
    result = rows.copy()
    result[rows] = chosen
    return result
