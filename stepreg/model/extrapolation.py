"""The ways in which a new case can lie outside the data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from stepreg.algebra.decimals import number_text
from stepreg.model.coding import column_values
from stepreg.model.design import as_matrix
from stepreg.model.inputs import Cases, Floats, Mask, any_of

if TYPE_CHECKING:
    from stepreg.model.model import Model


def ways_outside(model: Model, cases: Cases, leverages: Floats) -> dict[str, Mask]:
    """Each way in words, with the cases that it applies to."""
    ways = dict(_beyond_ranges(model, cases)) | dict(_against_dependencies(model, cases))
    if len(cases.inputs) > 1 and model.k > 1:
        unusual = leverages > model.leverages_as_new.max() * (1 + 1e-9)
        hidden = unusual & ~any_of(ways.values(), len(cases))
        ways["this combination of values is further out than any in the data"] = hidden
    return {way: rows for way, rows in ways.items() if rows.any()}


def _beyond_ranges(model: Model, cases: Cases) -> Iterator[tuple[str, Mask]]:
    for name, new in cases.inputs.items():
        old = model.design.sample.cases.inputs[name]
        if old.kind == "number":
            low, high = old.values.min(), old.values.max()
            span = f"{number_text(low)} to {number_text(high)}"
            what = f"{name} = {new.shown(0)}" if len(cases) == 1 else name
            is_beyond = (new.values < low) | (new.values > high)
            yield f"{what} lies outside the range of the data ({span})", is_beyond


def _against_dependencies(model: Model, cases: Cases) -> Iterator[tuple[str, Mask]]:
    """A column was left out because it followed from others. Here it may not."""
    if not model.dependencies:
        return
    full = model.full_design
    matrix = as_matrix(column_values(full.columns, cases), len(cases), full.intercept)
    for each in model.dependencies:
        parts = matrix[:, list(each.multiples)] * list(each.multiples.values())
        gap = abs(matrix[:, each.position] - parts.sum(axis=1))
        way = f"the data cannot tell the effect of such a value of {full.names[each.position]}"
        yield way, gap > 1e-9 * abs(parts).sum(axis=1)
