"""Columns that are combinations of earlier ones, and so have no coefficient of their own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from stepreg.model.design import Design
from stepreg.model.inputs import Floats

#: A column that was itself computed in floats, or saved to 15 digits, is off by about this share.
ROUNDING = 1e-14
#: A column is suspect when less than this share of its spread is its own.
SUSPECT = 1e-7
#: Rounding is blamed only for a sudden fall in that share, to this fraction of the least before it.
#: The shares of x, x², x³… shrink steadily, and no power is a combination of the others.
FALL = 1e-4


@dataclass(frozen=True)
class Dependency:
    """Column `position` of X is the sum of these multiples of earlier columns."""

    position: int
    multiples: Mapping[int, float]
    is_exact: bool = False  #: shown to hold exactly, and not only to within rounding
    is_sudden: bool = True  #: its own share of its spread is far below any earlier column's


def needed(multiples: Mapping[int, float], sizes: Sequence[float], size: float) -> dict[int, float]:
    """The multiples that are more than rounding noise, given the sizes of their columns."""
    return {j: each for j, each in multiples.items() if abs(each) * sizes[j] > 1e-11 * size}


def formed_alike(design: Design, i: int, j: int) -> bool:
    """Whether the formula makes column j of X from what column i is made of, as x² from x.

    Any rounding in x is then the same in both, and cannot come between them.
    """
    parts = [design.columns[place - design.intercept].parts for place in (i, j)]
    first, second = ({name for part in each for name in part.variable.inputs} for each in parts)
    is_formed = len(parts[1]) > 1 or parts[1][0].variable.transform is not None
    return is_formed and bool(first & second)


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
    least_share = 1.0
    for j in range(p):
        own, multiples = np.hypot.reduce(work[:p, j]), -work[p : p + j, j]
        noise = ROUNDING * (sizes[j] + abs(multiples) @ sizes[:j])
        if own <= min(SUSPECT * spreads[j], 100 * noise):
            relation = needed(dict(enumerate(multiples.tolist())), list(sizes), sizes[j])
            yield Dependency(j, relation, is_sudden=own <= FALL * least_share * spreads[j])
        else:
            least_share = min(least_share, own / spreads[j])
            unit = work[:, j] / own
            used = np.flatnonzero(unit)  # R is a triangle, so most of the column is 0
            top = used[used < p]
            work[used, j + 1 :] -= np.outer(unit[used], unit[top] @ work[top, j + 1 :])
