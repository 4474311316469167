"""Small phrases that the diagnostic documents share."""

import math
from collections.abc import Collection

from stepreg.algebra.decimals import SMALLEST_P, decimal, p_value
from stepreg.algebra.tree import Symbol
from stepreg.analysis.axes import MOST_IN_PANEL
from stepreg.document import Styled
from stepreg.phrases import joined
from stepreg.syntax.formula import spell
from stepreg.working.numbers import in_prose


def rows_named(rows: Collection[int]) -> str:
    return f"row{'s' * (len(rows) > 1)} {joined(rows)}"


def say(value: float, figures: int = 3) -> str:
    """A number for a sentence."""
    return in_prose(decimal(float(value), figures))


def p_is(p: float) -> str:
    """
    >>> p_is(0.0312), p_is(0.0)
    ('p = 0.031', 'p < 1e-300')
    """
    return f"p {p_value(p)}" if p < SMALLEST_P else f"p = {p_text(p, 2)}"


def p_text(p: float, figures: int = 3) -> str:
    """A p-value for a table, with an exponent in place of a run of zeros."""
    if math.isnan(p):
        return "undefined"
    if SMALLEST_P <= p < 1e-4:
        return f"{p:.{figures - 1}e}".replace("e-0", "e-")
    return p_value(p, figures)


def on_sampling(rows: int) -> str:
    """For the caption of a grid of scatterplots."""
    return " Each panel shows a sample of the rows, and the extremes." * (rows > MOST_IN_PANEL)


def code(text: str) -> Styled:
    return Styled(text, "code")


def typed(column: str) -> str:
    """A column's name as a formula needs it, in backticks if it is odd."""
    return spell(Symbol(column))
