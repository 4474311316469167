"""Analysis of variance: the sum of squares that belongs to each term."""

from typing import NamedTuple

import numpy as np

from stepreg.formulas import Sheet
from stepreg.model.inputs import Floats
from stepreg.model.model import Model


class Line(NamedTuple):
    term: str
    df: int
    ss: float


def sequential(model: Model) -> list[Line]:
    """Type I: what each term adds to those before it."""
    effects = model.numeric.effects[model.design.intercept :]
    return [_line(term, effects[list(places)]) for term, places in model.design.terms.items()]


def partial(model: Model) -> list[Line]:
    """Type II: what each term adds to all the others, apart from interactions that contain it."""
    return [_line(term, _last_effects(model, term)) for term in model.design.terms]


def _last_effects(model: Model, term: str) -> Floats:
    """The effects of a term when it enters just before the interactions that contain it.

    Each coefficient is a row of R⁻¹ times Q'y, so setting some to 0 takes from Q'y its part along
    those rows. No refit is needed.
    """
    terms, first = model.design.terms, int(model.design.intercept)
    later = [j for other in terms if model.contains(other, term) for j in terms[other]]
    rows = model.numeric.inverse_root[first:, first:][[*later, *terms[term]]]
    directions = np.linalg.qr(rows.T).Q[:, len(later) :]
    return directions.T @ model.numeric.effects[first:]


def _line(term: str, effects: Floats) -> Line:
    return Line(term, len(effects), sum(effect * effect for effect in effects.tolist()))


def f_test(model: Model, line: Line) -> Sheet:
    """A sheet on which `msr`, `f` and `f_p` are those of one line of the table."""
    return model.sheet().replacing({"ssr": line.ss, "df_model": line.df})
