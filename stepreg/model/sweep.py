"""The normal equations in whole numbers, solved without ever forming a fraction."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[Any]  #: Python integers, of any size


def cross_products(columns: Sequence[Integers], weights: Integers | None = None) -> Integers:
    """Σ w·a·b for every pair of columns. Machine integers do the work where they cannot overflow.

    >>> cross_products([np.array([1, 1], dtype=object), np.array([3, 10**10], dtype=object)])[1, 1]
    100000000000000000009
    """
    left = [_Packed(column) for column in columns]
    right = left if weights is None else [_Packed(column * weights) for column in columns]
    products = np.empty((len(columns), len(columns)), dtype=object)
    for i, j in combinations_with_replacement(range(len(columns)), 2):
        products[i, j] = products[j, i] = left[i].dot(right[j])
    return products


class _Packed:
    def __init__(self, values: Integers) -> None:
        self.values, self.largest = values, max(values.max(), -values.min(), 1)
        self.machine = values.astype(np.int64) if self.largest < 2**63 else values

    def dot(self, other: "_Packed") -> int:
        fits = self.largest * other.largest * len(self.values) < 2**63
        return int(self.machine @ other.machine if fits else self.values @ other.values)


class Sweep:
    """A matrix of cross products from which columns are swept out one by one.

    `table / determinant` holds, among the swept columns, minus the inverse; between a swept column
    and another, a regression coefficient; and among the others, cross products of residuals.
    Every division is exact (Bareiss), which keeps the numbers as short as they can be.

    >>> sums = Sweep(np.array([[6, 21, 31], [21, 91, 130], [31, 130, 191]], dtype=object))
    >>> sums.sweep(0), sums.sweep(1)
    (None, None)
    >>> sums.table[1, 2], sums.determinant  # the slope is 43/35
    (129, 105)
    """

    def __init__(self, products: Integers) -> None:
        self.table, self.determinant = products, 1

    def sweep(self, j: int) -> None:
        pivot, line = self.table[j, j], self.table[j]
        rows, columns = upper = np.triu_indices(len(line))
        entries = (self.table[upper] * pivot - line[rows] * line[columns]) // self.determinant
        table = np.empty_like(self.table)
        table[rows, columns] = table[columns, rows] = entries
        table[j], table[:, j], table[j, j] = line, line, -self.determinant
        self.table, self.determinant = table, pivot
