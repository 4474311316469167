"""Huber's robust regression: least squares again and again, with less weight on large residuals.

The conventions are those of `rlm` in R's MASS package.
"""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from stepreg.analysis.reweighting import check_iterations, reweighted_step
from stepreg.errors import InputError
from stepreg.model import Model
from stepreg.model.inputs import Floats

#: The median of |z|, for a standard normal z.
NORMAL_MEDIAN = 0.6745
#: The fit has converged when the residuals move by less than this share of their scale.
SETTLED = 1e-8


@dataclass(frozen=True)
class Iteration:
    """One weighted fit, with the scale that set its weights and the number of rows below 1."""

    coefficients: Floats
    scale: float
    downweighted: int


@dataclass(frozen=True)
class Robust:
    """`iterations[0]` is least squares. `collapsed`: over half the rows were fitted exactly."""

    iterations: list[Iteration]
    residuals: Floats
    weights: Floats
    se: Floats
    converged: bool
    collapsed: bool


def huber_weights(residuals: Floats, cutoff: float) -> Floats:
    """1 up to the cut-off, and cut-off / |e| beyond it.

    >>> huber_weights(np.array([0.0, -1.0, 8.0]), 2).tolist()
    [1.0, 1.0, 0.25]
    """
    return cutoff / np.maximum(np.abs(residuals), cutoff)


def huber(model: Model, c: float, max_iterations: int, show: Callable[[float], None]) -> Robust:
    """Start from least squares. Residuals beyond c scales lose weight."""
    _check(model, c, max_iterations)
    solution, root = model.numeric, model.design.root_weights
    basis, start = solution.basis, root * solution.residuals
    residuals: Floats = start
    weights: Floats = np.ones(model.n)
    iterations = [Iteration(solution.coefficients, np.nan, 0)]
    exact = 1e-10 * max(np.abs(start).mean(), 1e-5 * np.abs(root * solution.fitted).mean())
    converged = False
    while (scale := _scale(residuals)) > exact and not converged:
        if len(iterations) > max_iterations:
            break
        weights = huber_weights(residuals, c * scale)
        shift = reweighted_step(basis, weights, weights * start)
        before, residuals = residuals, start - basis @ shift
        coefficients = solution.coefficients + solution.inverse_root @ shift
        iterations.append(Iteration(coefficients, scale, int((weights < 1).sum())))
        converged = bool(np.abs(residuals - before).max() <= SETTLED * scale)
        show(len(iterations) / max_iterations)
    collapsed = bool(scale <= exact)
    spread = np.nan if collapsed else _spread(residuals, c * scale, model.p)
    se = spread * np.sqrt(solution.inverse.diagonal())
    return Robust(iterations, residuals / root, weights, se, converged or collapsed, collapsed)


def _scale(residuals: Floats) -> float:
    """An estimate of σ that outliers cannot inflate."""
    return float(np.median(np.abs(residuals))) / NORMAL_MEDIAN


def _spread(residuals: Floats, cutoff: float, p: int) -> float:
    """What stands for s in the standard errors, with Huber's correction for small samples."""
    n, inside = len(residuals), np.abs(residuals) <= cutoff
    if not inside.any():
        return np.nan
    clipped = np.clip(residuals, -cutoff, cutoff)
    correction = 1 + p * inside.var(ddof=1) / (n * inside.mean() ** 2)
    return float(np.sqrt(clipped @ clipped / (n - p)) * correction / inside.mean())


def _check(model: Model, c: float, max_iterations: int) -> None:
    check_iterations(max_iterations)
    if not (isinstance(c, Real) and 0 < c < np.inf):
        raise InputError("c is the cut-off in units of the scale: a positive number such as 1.345.")
    if model.df_residual < 1:
        raise InputError("A robust fit needs more rows than coefficients.")
