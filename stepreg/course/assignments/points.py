"""Points, as gradebooks spell them."""

import math
import unicodedata

from stepreg.algebra.decimals import round_to
from stepreg.errors import InputError
from stepreg.syntax.numerals import tidied


def number_in(cell: str) -> float:
    """A score or a maximum, with either decimal mark. NaN if it is no number.

    >>> number_in("20,00"), number_in("1,000.00"), number_in("(read only)")
    (20.0, 1000.0, nan)
    """
    try:
        return float(tidied(unicodedata.normalize("NFKC", cell)))
    except (ValueError, InputError):
        return math.nan


def points_text(points: float) -> str:
    """Points to two decimals, as gradebooks keep them.

    >>> points_text(10), points_text(2 / 3), points_text(0.125)
    ('10', '0.67', '0.13')
    """
    return f"{round_to(points, 2):.15g}"
