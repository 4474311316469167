"""A column in floats that stands in for an exact one, where exact arithmetic would be slow."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from stepreg.algebra.real import Real, RealLike

Operand: TypeAlias = "FloatColumn | RealLike"


def _in_floats(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Operand], FloatColumn]:
    """An operator of columns. As in exact arithmetic, no value is an ArithmeticError."""

    def method(self: FloatColumn, other: Operand) -> FloatColumn:
        values = (
            other.values if isinstance(other, FloatColumn) else float(Real.of(other).fraction())
        )
        with np.errstate(all="raise", under="ignore"):
            return FloatColumn(operation(self.values, values))

    return method


@dataclass(frozen=True, eq=False)
class FloatColumn:
    """Its entries and its total are Reals that are marked as not exact.

    >>> x = FloatColumn(np.array([1.0, 2.0, 6.0]))
    >>> float(((x - x.sum() / 3) ** 2).sum())
    14.0
    """

    values: NDArray[np.float64]
    is_exact = False

    __add__ = __radd__ = _in_floats(operator.add)
    __mul__ = __rmul__ = _in_floats(operator.mul)
    __sub__ = _in_floats(operator.sub)
    __rsub__ = _in_floats(lambda column, other: other - column)
    __truediv__ = _in_floats(operator.truediv)
    __pow__ = _in_floats(operator.pow)

    def __neg__(self) -> FloatColumn:
        return FloatColumn(-self.values)

    def __abs__(self) -> FloatColumn:
        return FloatColumn(abs(self.values))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, position: int) -> Real:
        return Real.of(float(self.values[position]), is_exact=False)

    def sum(self) -> Real:
        return Real.of(float(self.values.sum()), is_exact=False)

    def floats(self) -> NDArray[np.float64]:
        return self.values
