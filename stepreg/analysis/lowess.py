"""LOWESS (Cleveland, 1979): at each x, a weighted line through the points nearby.

The conventions are those of R's `lowess`, so the two draw the same curve.
"""

from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from stepreg.errors import InputError
from stepreg.model.inputs import Floats

#: Lines are fitted about this far apart, as a share of the range of x, and joined up between.
SPACING = 0.01
#: The most weights that are worked on at once.
BLOCK = 50_000
MAX_ITERATIONS = 100


@dataclass(frozen=True)
class Pass:
    """One curve, and the robustness weights that it was fitted with."""

    fitted: Floats
    weights: Floats


@dataclass(frozen=True)
class Smooth:
    """The points in order of x, and each pass over them. `order` gives their first positions."""

    x: Floats
    y: Floats
    order: NDArray[np.intp]
    neighbours: int
    passes: list[Pass]

    @property
    def fitted(self) -> Floats:
        return self.passes[-1].fitted


def lowess(x: Floats, y: Floats, span: float = 2 / 3, iterations: int = 3) -> Smooth:
    """Smooth y, then smooth it again so many times with less weight on the outliers.

    >>> x = np.arange(6.0)
    >>> lowess(x, 1 + 2 * x).fitted.round(9).tolist()
    [1.0, 3.0, 5.0, 7.0, 9.0, 11.0]
    """
    _check(span, iterations)
    order = np.argsort(x, kind="stable")
    x, y = np.asarray(x, float)[order], np.asarray(y, float)[order]
    neighbours = min(max(int(span * len(x) + 1e-7), 2), len(x))
    anchors = _anchors(x)
    radii = _radii(x, x[anchors], neighbours)
    passes: list[Pass] = []
    weights: Floats | None = np.ones(len(x))
    while weights is not None and len(passes) <= iterations:
        fitted = np.interp(x, x[anchors], _heights(x, y, weights, anchors, radii))
        passes.append(Pass(fitted, weights))
        weights = _robustness(y, fitted)
    return Smooth(x, y, order, neighbours, passes)


def _check(span: float, iterations: int) -> None:
    if not (isinstance(span, Real) and 0 < span <= 1):
        raise InputError("span is the share of the points in each local fit: above 0, at most 1.")
    if not (isinstance(iterations, Integral) and 0 <= iterations <= MAX_ITERATIONS):
        raise InputError(f"iterations must be a whole number from 0 to {MAX_ITERATIONS}.")


def _anchors(x: Floats) -> NDArray[np.intp]:
    """The positions at which a line is fitted: at most about 200, however many points there are."""
    next_distinct = np.searchsorted(x, x, "right")
    last_in_reach = np.searchsorted(x, x + SPACING * (x[-1] - x[0]), "right") - 1
    anchors = [0]
    while next_distinct[anchors[-1]] < len(x):
        anchors.append(max(next_distinct[anchors[-1]], last_in_reach[anchors[-1]]))
    return np.array(anchors)


def _radii(x: Floats, centres: Floats, neighbours: int) -> Floats:
    """How far each centre must reach to take in so many neighbours."""
    first = np.searchsorted((x[:-neighbours] + x[neighbours:]) / 2, centres)
    return np.maximum(centres - x[first], x[first + neighbours - 1] - centres)


def _heights(
    x: Floats, y: Floats, weights: Floats, anchors: NDArray[np.intp], radii: Floats
) -> Floats:
    """The curve at each anchor. Where no neighbour has any weight left, it is the point's own y."""
    heights, size = y[anchors], max(BLOCK // len(x), 1)
    for start in range(0, len(anchors), size):
        block = slice(start, start + size)
        centres, radius = x[anchors[block], None], radii[block, None]
        near = slice(
            np.searchsorted(x, np.min(centres - radius)),
            np.searchsorted(x, np.max(centres + radius), "right"),
        )
        offsets = x[near] - centres
        local = _taper(np.abs(offsets), radius, 3) * weights[near]
        found = _intercepts(offsets, y[near], local, least_spread=0.001 * (x[-1] - x[0]))
        heights[block] = np.where(np.isnan(found), heights[block], found)
    return heights


def _intercepts(x: Floats, y: Floats, weights: Floats, least_spread: float) -> Floats:
    """For each row of x and weights, the weighted line at x = 0. It is flat if x barely varies."""
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = weights / weights.sum(axis=1, keepdims=True)
        mean_x = np.vecdot(weights, x)
        deviations = x - mean_x[:, None]
        weighted = weights * deviations
        sxx, sxy = np.vecdot(weighted, deviations), weighted @ y
        return weights @ y - mean_x * np.where(sxx > least_spread**2, sxy / sxx, 0)


def _robustness(y: Floats, fitted: Floats) -> Floats | None:
    """Weights that reach 0 at six times the median residual. None if most points fit exactly."""
    sizes = np.abs(y - fitted)
    reach = 6 * np.median(sizes)
    is_exact = reach <= max(1e-7 * sizes.mean(), 1e-14 * np.abs(fitted).mean())
    return None if is_exact else _taper(sizes, reach, 2)


def _taper(distances: Floats, reach: Floats | float, power: int) -> Floats:
    """(1 − uᵖ)ᵖ for u = distance / reach: the bisquare when p is 2, the tricube when p is 3."""
    u = np.minimum(distances, reach) / np.where(reach > 0, reach, 1)
    rest = 1 - (u * u if power == 2 else u * u * u)
    weights = rest * rest if power == 2 else rest * rest * rest
    weights[u <= 0.001] = 1
    weights[distances > 0.999 * reach] = 0
    return weights
