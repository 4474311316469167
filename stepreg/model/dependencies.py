"""Columns that are combinations of earlier ones, and so have no coefficient of their own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stepreg.model.inputs import Floats

#: A column that was itself computed in floats, or saved to 15 digits, is off by about this share.
ROUNDING = 1e-14
#: A column is suspect when less than this share of its spread is its own.
SUSPECT = 1e-7


@dataclass(frozen=True)
class Dependency:
    """Column `position` of X is the sum of these multiples of earlier columns."""

    position: int
    multiples: Mapping[int, float]


def needed(multiples: Mapping[int, float], sizes: Sequence[float], size: float) -> dict[int, float]:
    """The multiples that are more than rounding noise, given the sizes of their columns."""
    return {j: each for j, each in multiples.items() if abs(each) * sizes[j] > 1e-11 * size}


def suspects(factor: Floats, shifts: Floats) -> Iterator[Dependency]:
    """Columns that floats cannot tell from combinations of earlier ones.

    `factor` is the R of X = QR, after `shifts` were taken from the columns of X. Each column in
    turn is cleared of those before it (Gram–Schmidt), while the rows below R keep the account.
    """
    p = len(factor)
    spreads = np.hypot.reduce(factor, axis=0)
    sizes = np.hypot(spreads, shifts * factor[0, 0])
    work = np.vstack([factor, np.eye(p)])
    work[p] -= shifts
    for j in range(p):
        own, multiples = np.hypot.reduce(work[:p, j]), -work[p : p + j, j]
        noise = ROUNDING * (sizes[j] + abs(multiples) @ sizes[:j])
        if own <= min(SUSPECT * spreads[j], 100 * noise):
            yield Dependency(j, needed(dict(enumerate(multiples.tolist())), list(sizes), sizes[j]))
        else:
            unit = work[:, j] / own
            work[:, j + 1 :] -= np.outer(unit, unit[:p] @ work[:p, j + 1 :])
