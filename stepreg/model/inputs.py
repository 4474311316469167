"""The table's columns as a model holds them, and expressions worked out on them in floats."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stepreg import data
from stepreg.algebra.decimals import number_text
from stepreg.algebra.functions import FUNCTIONS
from stepreg.algebra.tree import Apply, Expr, Number, Symbol
from stepreg.errors import InputError, did_you_mean
from stepreg.phrases import listed, rows_text, some
from stepreg.syntax.formula import CONDITIONS, LOGARITHMS, name_of
from stepreg.syntax.grammar import Text

Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Positions: TypeAlias = NDArray[Any]  #: positions counted from 0, or a mask

_CONDITIONS: dict[str, Callable[..., Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "&": np.logical_and,
    "|": np.logical_or,
}


@dataclass(frozen=True, eq=False)
class Input:
    """One column of the table. A category's values are positions in `levels`."""

    kind: str  #: "number", "boolean" or "category"
    values: Floats
    levels: tuple[str, ...] = ()
    whole: NDArray[Any] | None = None  #: the values in full, where floats cannot hold them

    @staticmethod
    def of(column: data.Column) -> Input:
        whole = None if column.whole is None else np.array(column.whole, dtype=object)
        return Input(column.kind, column.values, column.levels, whole)

    def take(self, positions: Positions) -> Input:
        whole = None if self.whole is None else self.whole[positions]
        return Input(self.kind, self.values[positions], self.levels, whole)

    def shown(self, position: int) -> str:
        value = self.values[position]
        return self.levels[int(value)] if self.kind == "category" else number_text(value)


@dataclass(frozen=True, eq=False)
class Cases:
    """Complete rows of the columns that a model uses, with their numbers in the user's table."""

    inputs: Mapping[str, Input]
    rows: NDArray[np.int64] | range

    def __len__(self) -> int:
        return len(self.rows)

    def row_numbers(self) -> NDArray[np.int64]:
        rows = self.rows
        return np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows

    def take(self, positions: Positions) -> Cases:
        inputs = {name: column.take(positions) for name, column in self.inputs.items()}
        return Cases(inputs, self.row_numbers()[positions])

    def numbers(self, tree: Expr) -> Floats:
        """The value of an expression in each row. True counts as 1, and false as 0."""
        if isinstance(tree, Symbol):
            return self._column(tree.name)
        with np.errstate(all="ignore"):
            return np.asarray(self._evaluate(tree), dtype=np.float64)

    def _column(self, name: str) -> Floats:
        column = self.inputs[name]
        if column.kind == "category":
            raise InputError(
                f"{name} holds categories ({some(column.levels)}), but numbers are needed here. "
                f'To make a 0/1 column of it, write I({name} == "{column.levels[-1][:80]}").'
            )
        return column.values

    def _evaluate(self, node: Expr) -> Any:
        match node:
            case Symbol(name):
                return self._column(name)
            case Number(digits):
                return np.float64(digits)
            case Apply("I", (inside,)):
                return self._evaluate(inside)
            case Apply("=" | "!=" as sign, (Symbol(name), Text(level))):
                return _CONDITIONS[sign](self.inputs[name].values, self._code(name, level)) + 0.0
            case Apply(sign, operands) if sign in CONDITIONS:
                return _CONDITIONS[sign](*map(self._evaluate, operands)) + 0.0
            case Apply(function, operands) if function in FUNCTIONS:
                return self._finite(FUNCTIONS[function](*map(self._evaluate, operands)), node)
        raise InputError(f"{name_of(node)} cannot be used as a number in a formula.")

    def _code(self, name: str, level: str) -> int:
        levels = self.inputs[name].levels
        if self.inputs[name].kind != "category":
            raise InputError(f"{name} does not hold text, so it cannot be compared with '{level}'.")
        return levels.index(known_level(level, levels, name))

    def _finite(self, values: Any, node: Expr) -> Any:
        if np.isfinite(values).all():
            return values
        if not node.names():
            raise InputError(f"{name_of(node)} is undefined.")
        bad = np.flatnonzero(~np.isfinite(values))
        first = ", ".join(f"{name} = {self.inputs[name].shown(bad[0])}" for name in node.names())
        first += f" in row {self.rows[bad[0]]}" * (len(bad) > 1)
        raise InputError(
            f"{name_of(node)} is undefined in {rows_text(self.row_numbers()[bad])} ({first}). "
            + self._reason(node)
        )

    def _reason(self, node: Expr) -> str:
        match node:
            case Apply(function, (inside,)) if function in LOGARITHMS:
                remedy = f"leave such rows out, or try {function}({name_of(inside)} + 1)"
                if self._evaluate(inside).min() < 0:
                    remedy = "if the negative values are right, do without the logarithm"
                return f"Only positive numbers have logarithms: {remedy}."
            case Apply("sqrt"):
                return "A negative number has no square root."
            case Apply("/"):
                return "That is a division by 0."
        return "The result is too large for a float, or is not a real number."


def is_several(value: object) -> bool:
    """Whether a user gave a list of values, and not a single one."""
    is_text = isinstance(value, str | bytes)
    return isinstance(value, Sized) and not is_text and getattr(value, "ndim", 1) > 0


def any_of(masks: Iterable[Mask], rows: int) -> Mask:
    return np.logical_or.reduce([np.zeros(rows, dtype=bool), *masks])


def known_level(typed: str, levels: Sequence[str], name: str) -> str:
    """The level that was meant: the one typed, or the only one equal to it apart from case."""
    if typed in levels:
        return typed
    alike = [level for level in levels if _plain(level) == _plain(typed)]
    if len(alike) == 1:
        return alike[0]
    raise InputError(
        f"'{typed}' was not in the data for {name}; the known levels are {listed(levels, 12)}."
        + did_you_mean(typed, levels[:1000])
    )


def _plain(level: str) -> str | float:
    try:
        return float(level)
    except ValueError:
        return level.strip().casefold()
