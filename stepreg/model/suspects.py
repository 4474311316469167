"""Dependent columns in a model too large to solve exactly: floats suspect, and integers judge."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from stepreg.errors import InputError
from stepreg.model.dependencies import FALL, ROUNDING, SUSPECT, Dependency, needed
from stepreg.model.design import Design
from stepreg.model.exact import solve_exactly
from stepreg.model.inputs import Floats, Positions
from stepreg.phrases import listed

#: A dependency that is too large to test exactly is tested on about this many rows.
TESTED_ROWS = 1_000


def dependencies_in(design: Design, factor: Floats, shifts: Floats) -> list[Dependency]:
    """`factor` is the R of X = QR, after `shifts` were taken from the columns of X."""
    return [_confirmed(suspect, design) for suspect in _suspects(factor, shifts)]


def _suspects(factor: Floats, shifts: Floats) -> Iterator[Dependency]:
    """Columns that floats cannot tell from combinations of earlier ones.

    Each is cleared of those before it (Gram–Schmidt), while the rows below R keep the account.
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


def _confirmed(suspect: Dependency, design: Design) -> Dependency:
    """A suspect, tested exactly on its own columns. If it is innocent, floats cannot fit it."""
    positions = [j - design.intercept for j in (*suspect.multiples, suspect.position)]
    own = design.with_columns([j for j in positions if j >= 0])
    if exact := solve_exactly(own):
        if exact.dependencies:
            return replace(suspect, is_exact=exact.dependencies[0].is_exact)
    elif suspect.is_sudden:
        exact = solve_exactly(own.with_rows(_telling_rows(suspect, design)))
        if not exact or any(each.position == own.p - 1 for each in exact.dependencies):
            return suspect
    raise InputError(_too_alike(own))


def _telling_rows(suspect: Dependency, design: Design) -> Positions:
    """The rows that break a relation the most, and others from all over the data."""
    columns = (1.0,) * design.intercept + design.x
    combination = sum(multiple * columns[j] for j, multiple in suspect.multiples.items())
    worst = np.argsort(np.abs(columns[suspect.position] - combination))[-TESTED_ROWS // 2 :]
    return np.union1d(worst, np.linspace(0, design.n - 1, TESTED_ROWS // 2).astype(int))


def _too_alike(design: Design) -> str:
    """The design holds a column, last, and those that it nearly depends on."""
    *others, name = [column.name for column in design.columns]
    return (
        f"{name} is so close to a combination of {listed(others) or 'a constant'} that floats "
        "cannot tell them apart, and the model is too large to solve exactly. Leave it out, with "
        "any higher powers, or subtract a number near the mean first, as in I((year - 2010)^2)."
    )
