"""Rows of X for values that were not in the data, and whether they lie outside it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from stepreg import data
from stepreg.algebra.real import Real
from stepreg.algebra.tree import Expr
from stepreg.errors import InputError, did_you_mean
from stepreg.model.coding import column_values
from stepreg.model.design import Design, as_matrix
from stepreg.model.inputs import Cases, Floats, Input, known_level
from stepreg.model.terms import expression_in
from stepreg.model.typed import TypedCases
from stepreg.model.wording import listed, number_text, rows_text

if TYPE_CHECKING:
    from stepreg.model.model import Model

_NUMBERS = Input("number", np.empty(0))


class NewRows:
    """A table of new values, coded as the model's own were. An incomplete row gives NaN."""

    def __init__(self, model: Model, table: data.Table) -> None:
        self.model, self.table = model, table
        self.cases, self.complete = _cases(model.design, table, model.design.asked.inputs)
        self._x = column_values(model.design.columns, self.cases)

    def spread(self, values: NDArray[Any], gap: Any = np.nan) -> NDArray[Any]:
        """Values for the complete rows, set among gaps for the rest."""
        result = np.full((len(self.table), *values.shape[1:]), gap)
        result[self.complete] = values
        return result

    @cached_property
    def _matrix(self) -> Floats:
        return as_matrix(self._x, len(self.cases), self.model.design.intercept)

    @cached_property
    def matrix(self) -> Floats:
        return self.spread(self._matrix)

    @cached_property
    def exact(self) -> list[list[Real]]:
        """The complete rows, from the values as they were typed."""
        typed, design = TypedCases(self.cases), self.model.design
        columns = [typed.column(column) for column in design.columns] if len(self.cases) else []
        ones = [Real.of(1)] * design.intercept
        return [ones + [column[i] for column in columns] for i in range(len(self.cases))]

    @cached_property
    def predictions(self) -> Floats:
        return self.spread(self._results[0])

    @cached_property
    def leverages(self) -> Floats:
        """x'(X'WX)⁻¹x for each row."""
        return self.spread(self._results[1])

    @cached_property
    def _results(self) -> tuple[Floats, Floats]:
        return self.model.numeric.at(self._matrix, TypedCases(self.cases))

    @cached_property
    def weights(self) -> Floats | None:
        """The model's weights for these rows, if they can be worked out from the table."""
        weights = self.model.design.sample.weights
        if weights is None or weights.tree is None:
            return None
        try:
            return numbers_in(self.model.design, self.table, weights.tree)
        except InputError:
            return None

    def numbers(self, expression: str) -> Floats:
        """An expression such as `1 / speed` in each row."""
        tree = expression_in(self.table, expression)
        return numbers_in(self.model.design, self.table, tree)

    @cached_property
    def _reasons(self) -> dict[str, NDArray[np.bool_]]:
        """For each way of lying outside the data, the complete rows that do."""
        reasons = dict(self._beyond_ranges()) | dict(self._against_dependencies())
        seen = np.logical_or.reduce([np.zeros(len(self.cases), bool), *reasons.values()])
        if self.model.k > 1 and self.model.design.weights is None:
            unusual = self._results[1] > self.model.numeric.leverages.max() * (1 + 1e-9)
            reasons["this combination of values is further out than any in the data"] = (
                unusual & ~seen
            )
        return {reason: rows for reason, rows in reasons.items() if rows.any()}

    def _beyond_ranges(self) -> Iterable[tuple[str, NDArray[np.bool_]]]:
        for name, new in self.cases.inputs.items():
            old = self.model.design.sample.cases.inputs[name]
            if old.kind == "number":
                low, high = old.values.min(), old.values.max()
                span = f"{number_text(low)} to {number_text(high)}"
                what = f"{name} = {new.shown(0)}" if len(self.cases) == 1 else name
                reason = f"{what} lies outside the range of the data ({span})"
                yield reason, (new.values < low) | (new.values > high)

    def _against_dependencies(self) -> Iterable[tuple[str, NDArray[np.bool_]]]:
        full = self.model.full_design
        if self.model.dependencies:
            matrix = as_matrix(
                column_values(full.columns, self.cases), len(self.cases), full.intercept
            )
        for each in self.model.dependencies:
            parts = matrix[:, list(each.multiples)] * list(each.multiples.values())
            gap = abs(matrix[:, each.position] - parts.sum(axis=1))
            name = full.names[each.position]
            reason = f"the data has no row with such a {name}, so its effect is unknown"
            yield reason, gap > 1e-9 * abs(parts).sum(axis=1)

    @cached_property
    def outside(self) -> NDArray[np.bool_]:
        rows = np.logical_or.reduce([np.zeros(len(self.cases), bool), *self._reasons.values()])
        return self.spread(rows, gap=False)

    @property
    def notes(self) -> list[str]:
        """For each row, the first thing that is amiss with it, if anything is."""
        notes = np.full(len(self.cases), "", dtype=object)
        for reason, rows in reversed(self._reasons.items()):
            notes[rows] = reason
        return self.spread(notes, gap=np.array("a value is missing", dtype=object)).tolist()

    @property
    def note(self) -> str | None:
        if not self._reasons:
            return None
        rows = self.cases.row_numbers()
        reasons = [
            reason if len(self.table) == 1 else f"in {rows_text(rows[mask])}, {reason}"
            for reason, mask in self._reasons.items()
        ]
        return f"This is extrapolation: {'; '.join(reasons)}. The model may not hold there."


@dataclass(frozen=True, eq=False)
class Point:
    """One new case."""

    new: NewRows

    @staticmethod
    def of(model: Model, values: Mapping[str, Any]) -> Point:
        table = data.read_table(
            {str(name): [_cell(value)] for name, value in values.items()} or {"": [0]}
        )
        _check_names(model.design, table, bool(values))
        new = NewRows(model, table)
        for name in model.design.asked.inputs if not len(new.cases) else ():
            if not table.column(table.resolve(name)).complete:
                raise InputError(f"Give {name} a value to predict at.")
        return Point(new)

    @property
    def floats(self) -> Floats:
        return self.new.matrix[0]

    @property
    def exact(self) -> list[Real]:
        return self.new.exact[0]

    @property
    def weight(self) -> Real:
        """The weight of this case: 1, unless the model's weights follow from its values."""
        weights = self.new.model.design.sample.weights
        if self.new.weights is None or not (weights and weights.tree):
            return Real.of(1)
        cases, _ = _cases(self.new.model.design, self.new.table, weights.tree.names())
        return TypedCases(cases).numbers(weights.tree)[0] if len(cases) else Real.of(1)

    @property
    def values(self) -> dict[str, str]:
        """The value of each of the table's columns, as text."""
        return {name: column.shown(0) for name, column in self.new.cases.inputs.items()}

    @property
    def note(self) -> str | None:
        return self.new.note


def _cell(value: Any) -> Any:
    if np.ndim(value):
        raise InputError("at gives each predictor one value. For several, use predict.")
    return value if isinstance(value, str | int | np.generic) or value is None else float(value)


def _check_names(design: Design, table: data.Table, has_values: bool) -> None:
    known = list(design.sample.cases.inputs)
    used = {_resolved(table, name) for name in known}
    for name in table.names if has_values else ():
        if name not in used:
            hint = (
                did_you_mean(name, known)
                or f" It needs {listed(design.asked.inputs, 30) or 'none'}."
            )
            raise InputError(f"The model has no predictor '{name}'.{hint}")


def _resolved(table: data.Table, name: str) -> str | None:
    try:
        return table.resolve(name)
    except InputError:
        return None


def numbers_in(design: Design, table: data.Table, tree: Expr) -> Floats:
    """An expression in each row of a new table, with NaN where a value is missing."""
    cases, complete = _cases(design, table, tree.names())
    values = np.full(len(table), np.nan)
    values[complete] = cases.numbers(tree)
    return values


def _cases(
    design: Design, table: data.Table, names: Iterable[str]
) -> tuple[Cases, NDArray[np.bool_]]:
    found = {name: _resolved(table, name) for name in names}
    if absent := [name for name, column in found.items() if column is None]:
        raise InputError(f"The model needs a value for {listed(absent, 30)}, and none was given.")
    old = design.sample.cases.inputs
    inputs = {
        name: _like(old.get(name, _NUMBERS), table, str(column)) for name, column in found.items()
    }
    gaps = [np.isnan(column.values) for column in inputs.values()]
    complete = ~np.logical_or.reduce([np.zeros(len(table), bool), *gaps])
    cases = Cases(inputs, range(1, len(table) + 1))
    return cases if complete.all() else cases.take(complete), complete


def _like(old: Input, table: data.Table, name: str) -> Input:
    """A new column, read as the same kind of thing as the old one."""
    if old.kind == "category":
        return _in_levels(table.category(name), old.levels)
    new = table.column(name)
    given = new.values[~new.missing]
    if new.kind == "category" and len(given):
        wanted = "true or false" if old.kind == "boolean" else "a number"
        raise InputError(f"{name} must be {wanted}, not '{new.levels[int(given[0])]}'.")
    if old.kind == "boolean" and not np.isin(given, (0, 1)).all():
        raise InputError(f"{name} must be true or false (or 1 or 0).")
    return Input(old.kind, new.values, whole=Input.of(new).whole)


def _in_levels(new: data.Column, levels: tuple[str, ...]) -> Input:
    values = new.values.copy()
    for code in np.unique(new.values[~new.missing]):
        level = known_level(new.levels[int(code)], levels, new.name)
        values[new.values == code] = levels.index(level)
    return Input("category", values, levels)
