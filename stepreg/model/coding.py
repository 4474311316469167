"""Dummy coding: which columns of X each term becomes, by R's rules."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from stepreg.errors import InputError
from stepreg.model.inputs import Cases, Floats
from stepreg.model.terms import MAX_COLUMNS, Specification
from stepreg.model.variables import Column, Part, Variable


@lru_cache(maxsize=256)
def code_terms(asked: Specification, levels: tuple[tuple[str, ...], ...]) -> tuple[Column, ...]:
    """The predictor columns, given the levels of each variable.

    A category gives up its baseline's dummy when an earlier term already covers that: the
    intercept covers `g`, and `x` covers `x:g`. Otherwise every level keeps a dummy.
    """
    variables = dict(zip(asked.variables, map(Variable, asked.variables, levels), strict=True))
    columns: list[Column] = []
    has_constant = asked.intercept
    for place, term in enumerate(asked.terms):
        choices = []
        for tree in term:
            variable, rest = variables[tree], set(term) - {tree}
            is_covered = not rest or any(rest <= set(other) for other in asked.terms[:place])
            choices.append(_parts(variable, is_covered and has_constant))
            has_constant |= bool(variable.levels)
        _check_count(len(columns) + math.prod(map(len, choices)), list(variables.values()))
        columns += [Column(parts[::-1]) for parts in product(*choices[::-1])]
    _check_names(columns)
    return tuple(columns)


def _parts(variable: Variable, drops_baseline: bool) -> list[Part]:
    """A category of one level keeps its dummy, which the solver then reports as constant."""
    levels = variable.levels[drops_baseline:] or variable.levels
    return [Part(variable, level) for level in levels] or [Part(variable)]


def _check_count(count: int, variables: Sequence[Variable]) -> None:
    if count > MAX_COLUMNS:
        largest = max(variables, key=lambda variable: len(variable.levels))
        raise InputError(
            f"That model has more than {MAX_COLUMNS:,} columns, which is the limit: "
            f"{largest.name} has {len(largest.levels):,} levels. Merge some, or leave it out."
        )


def _check_names(columns: Sequence[Column]) -> None:
    for name, count in Counter(column.name for column in columns).items():
        if count > 1:
            raise InputError(
                f"Two columns of this model would both be called {name}. "
                "Rename a column of the table, or take one of them out of the formula."
            )


def column_values(columns: Sequence[Column], cases: Cases) -> tuple[Floats, ...]:
    """Each column in each row. A plain numeric column is shared with the table, not copied."""
    variables = {part.variable.name: part.variable for column in columns for part in column.parts}
    values = {name: variable.values(cases) for name, variable in variables.items()}
    return tuple(
        _product([part.of(values[part.variable.name]) for part in column.parts], column)
        for column in columns
    )


def _product(factors: list[Floats], column: Column) -> Floats:
    if len(factors) == 1:
        return factors[0]
    with np.errstate(all="ignore"):
        values = reduce(np.multiply, factors)
    if not np.isfinite(values).all():
        raise InputError(f"{column.name} is too large for a float. Rescale its columns.")
    return values
