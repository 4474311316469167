"""Analysis of variance: the sum of squares that belongs to each term."""

import math
from typing import NamedTuple

import numpy as np

from stepreg.model.inputs import Floats
from stepreg.model.model import Model


class Line(NamedTuple):
    term: str
    df: int
    length: float  #: of the term's effects. It stays within the range of floats where SS may not

    @property
    def ss(self) -> float:
        return self.length * self.length


def sequential(model: Model) -> list[Line]:
    """Type I: what each term adds to those before it."""
    effects = model.numeric.effects[model.design.intercept :]
    return [_line(term, effects[list(places)]) for term, places in model.design.terms.items()]


def partial(model: Model) -> list[Line]:
    """Type II: what each term adds to all the others, apart from interactions that contain it."""
    if model.dependencies:
        return [_refitted_line(model, term) for term in model.full_design.terms]
    return [_line(term, _last_effects(model, term)) for term in model.design.terms]


def _refitted_line(model: Model, term: str) -> Line:
    """With dependent columns, a term may add nothing once the one that was left out is back."""
    terms = model.full_design.terms
    order = sorted(terms, key=lambda other: (model.contains(other, term), other == term))
    lines = sequential(Model(model.full_design.with_columns([j for t in order for j in terms[t]])))
    return next((line for line in lines if line.term == term), Line(term, 0, np.nan))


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
    return Line(term, len(effects), math.hypot(*effects))


def f_test(model: Model, line: Line) -> tuple[float, float, float]:
    """The mean square, F and p of one line. F is worked in units of s, whatever the scale."""
    sheet = model.sheet().replacing({"ssr": line.ss, "df_model": line.df})
    ratio = line.length / model.numeric.s if model.numeric.s else math.nan
    scaled = sheet.replacing({"ssr": ratio * ratio, "mse": 1})
    return sheet["msr"], scaled["f"], scaled["f_p"]
