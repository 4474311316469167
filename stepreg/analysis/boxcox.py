"""Box–Cox: the power of the response that makes the model's errors most nearly normal."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stepreg.errors import InputError
from stepreg.model import Model

#: Powers are searched between this and its negative.
WIDEST = 10.0
#: Powers that are easy to explain, the simplest first.
ROUND_POWERS = (1.0, 0.0, 0.5, -1.0, 2.0, -0.5, -2.0)


@dataclass(frozen=True)
class Power:
    """The most likely λ and its interval. An end beyond the search is infinite."""

    best: float
    lower: float
    upper: float
    cutoff: float  #: the log-likelihood at the ends of the interval

    @property
    def suggested(self) -> float:
        """1 if it will do. Otherwise the nearest round power, inside the interval if any is."""
        inside = [power for power in ROUND_POWERS if self.lower <= power <= self.upper]
        if 1 in inside:
            return 1.0
        return min(inside or ROUND_POWERS, key=lambda power: abs(power - self.best))


class Likelihood:
    """The log-likelihood of each power, less a constant."""

    def __init__(self, model: Model) -> None:
        _check(model)
        logs = np.log(model.design.y)
        self._basis, self._scale = model.numeric.basis, model.design.root_weights
        self._logs, self.geometric_mean = logs - logs.mean(), math.exp(logs.mean())

    def sse(self, power: float) -> float:
        """The SSE of ((y/g)^λ − 1) / λ. Dividing by g, the geometric mean, makes powers compare."""
        with np.errstate(all="ignore"):
            z = self._scale * (np.expm1(power * self._logs) / power if power else self._logs)
            residuals = z - self._basis @ (z @ self._basis)
            return float(np.nan_to_num(residuals @ residuals, nan=np.finfo(float).max))

    def __call__(self, power: float) -> float:
        return -len(self._logs) / 2 * math.log(max(self.sse(power), np.finfo(float).tiny))


def most_likely(likelihood: Likelihood, level: float = 0.95) -> Power:
    """The interval holds each λ whose log-likelihood is within χ²₁/2 of the greatest."""
    from scipy import optimize, special

    near = max(np.arange(-WIDEST, WIDEST + 1), key=likelihood)
    bounds = (max(near - 1, -WIDEST), min(near + 1, WIDEST))
    found = optimize.minimize_scalar(likelihood.sse, bounds=bounds, options={"xatol": 1e-9})
    best = float(found.x)
    cutoff = likelihood(best) - float(special.chdtri(1, 1 - level)) / 2
    lower, upper = (_end(lambda p: likelihood(p) - cutoff, best, far) for far in (-WIDEST, WIDEST))
    return Power(best, lower, upper, cutoff)


def _end(height: Callable[[float], float], best: float, far: float) -> float:
    from scipy import optimize

    return math.copysign(math.inf, far) if height(far) > 0 else optimize.brentq(height, best, far)


def _check(model: Model) -> None:
    design, name = model.design, model.design.response.name
    if (design.y <= 0).any():
        raise InputError(
            f"Box–Cox needs a positive response, but {name} is {design.y[design.y <= 0][0]:g} in "
            f"row {design.rows[design.y <= 0][0]}. Add a constant first, as in I({name} + 1)."
        )
    if not design.intercept:
        raise InputError("Box–Cox needs a model with an intercept. Take the 0 out of the formula.")
    if model.df_residual < 2 or not model.numeric.sst > 0:
        raise InputError(
            f"Box–Cox needs {name} to vary, and at least two more rows than coefficients."
        )
