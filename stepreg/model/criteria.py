"""The likelihood of a fit, and the criteria that charge it for its size. All are as in R."""

import math

import numpy as np

from stepreg.model.model import Model


def log_likelihood(model: Model) -> float:
    """At its maximum, with normal errors. Undefined for a perfect fit, where it has no bound."""
    n, weights, length = model.n, model.design.weights, model.numeric.error_length
    if not length:
        return math.nan
    from_weights = 0 if weights is None else float(np.log(weights).sum())
    return (from_weights - n * (math.log(2 * math.pi / n) + 2 * math.log(length) + 1)) / 2


def aic(model: Model) -> float:
    """Akaike's criterion. σ counts as a parameter, beside the coefficients."""
    return -2 * log_likelihood(model) + 2 * (model.p + 1)


def bic(model: Model) -> float:
    """Schwarz's criterion, which charges ln n for each parameter."""
    return -2 * log_likelihood(model) + math.log(model.n) * (model.p + 1)
