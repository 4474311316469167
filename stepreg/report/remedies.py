"""What to try when a condition fails, chosen to suit the pattern and the model."""

from __future__ import annotations

from typing import Any

import numpy as np

from stepreg.analysis.axes import FITTED, Axis
from stepreg.analysis.conditions import Finding
from stepreg.document import Span
from stepreg.model import Model
from stepreg.phrases import joined
from stepreg.report.phrases import code, typed


def can_transform(model: Model) -> bool:
    """Whether the response is positive, and spans enough for a power to change its shape."""
    design = model.design
    is_plain = design.intercept and not design.response.transform
    return (
        is_plain and bool(0 < 2 * design.y.min() <= design.y.max()) and len(np.unique(design.y)) > 2
    )


def advice(model: Model, finding: Finding) -> list[Span]:
    """The remedies that suit this pattern and this model, as one sentence."""
    log_y = ["a transformed response, such as ", code(f"log({typed(model.design.response.name)})")]
    transform = [log_y] if can_transform(model) else []
    unusual: list[Span] = ["a look at the unusual rows"]
    robust = ["robust standard errors, ", code('fit.coefficient_table(robust="HC3")')]
    direction = finding.seen[0].direction
    remedies: dict[str, list[Any]] = {
        "curve": [*_bending(model, finding.axes), *transform, unusual],
        "fan": [*transform * (direction != "shrinks"), ["weighted least squares"], robust],
        "skew": [*transform * (direction == "right"), unusual, ["a predictor that may be missing"]],
        "heavy tails": [unusual, ["a robust fit, ", code("sr.huber")]],
        "light tails": [["a search for a grouping of the rows that the model leaves out"]],
        "autocorrelation": [
            ["a predictor that may be missing, such as a trend or a season"],
            ["a model for time series"],
        ],
    }
    *first, last = remedies[finding.patterns[0]]
    return [*(span for one in first for span in (*one, "; ")), "or " * bool(first), *last, "."]


def _bending(model: Model, axes: list[Axis]) -> list[list[Span]]:
    """Ways to let the model curve in the predictor that most needs it."""
    axis = next((axis for axis in axes if axis.name != FITTED), None)
    if axis is None:
        return [["an interaction, or a squared term"]]
    variable = next(each for each in model.design.variables if each.name == axis.name)
    if variable.transform or f"I({typed(axis.name)}^2)" in model.names:
        return [[f"another power or transformation of {joined(variable.inputs)}"]]
    name = typed(axis.name)
    logarithm: list[list[Span]] = [[code(f"log({name})"), f" in place of {axis.name}"]]
    is_lopsided = bool(0 < 3 * axis.values.min() < axis.values.max())
    return [["a squared term, ", code(f"I({name}^2)")], *logarithm * is_lopsided]
