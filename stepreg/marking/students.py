"""The habits of the replayed students: which routes they take, and how they round."""

from functools import lru_cache
from hashlib import shake_128

import numpy as np

from stepreg.algebra.functions import Value

_SHORTCUTS = ("sst_from_syy", "ssr_from_sxy", "ssr_of_two", "sse_by_subtraction")

#: The routes that each kind of textbook teaches, where they are not the usual ones.
SCHOOLS = (
    (),
    ("r_squared_from_sse", "ssr_by_subtraction"),
    ("sxx_from_sums", "syy_from_sums", "sxy_from_sums", *_SHORTCUTS),
    ("sxx_from_totals", "syy_from_totals", "sxy_from_totals", *_SHORTCUTS),
    ("r_from_cov", "b1_from_r", "r_squared_from_r", "sse_from_r_squared"),
)

#: Habits of rounding, as (figures, decimals): whichever keeps more is used.
HABITS = np.array(
    [(3, -99), (3, -99), (3, -99), (4, -99), (4, -99), (5, -99), (6, -99), (2, 2), (2, 3), (2, 4)]
)
UNROUNDED = 15


@lru_cache(maxsize=4096)
def dice(about: str, students: int) -> Value:
    """A number in [0, 1) for each student, the same on every run. The first student's is 0."""
    throws = np.frombuffer(shake_128(about.encode()).digest(2 * students), "<u2") / 65536
    throws[0] = 0
    return throws


def _pick(about: str, students: int, among: int) -> Value:
    return (dice(about, students) * among).astype(int)


@lru_cache(maxsize=4096)
def routes_taken(name: str, labels: tuple[str, ...], students: int) -> Value:
    """Half the students keep to their book. The rest often take any route."""
    taught = [next((i for i, one in enumerate(labels) if one in book), 0) for book in SCHOOLS]
    by_the_book = np.take(taught, _pick("school", students, len(SCHOOLS)))
    strays = (dice("strays", students) > 0.5) & (dice(f"strays {name}", students) < 0.8)
    strays |= "table" in labels
    return np.where(strays, _pick(f"route {name}", students, len(labels)), by_the_book)


@lru_cache(maxsize=4096)
def rounding(name: str, students: int) -> tuple[Value, Value]:
    """Half the students keep to one habit and half vary. Many leave the plain totals unrounded."""
    steady, varied = _pick("habit", students, len(HABITS)), _pick(name, students, len(HABITS))
    figures, decimals = HABITS[np.where(dice("varies", students) < 0.5, steady, varied)].T
    keeps = (dice("skips", students) > 0.6) & (dice(f"keeps {name}", students) < 0.4)
    if name.startswith("sum_"):
        keeps = dice("totals", students) < 0.7
    return np.where(keeps, UNROUNDED, figures), decimals
