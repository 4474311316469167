"""A first look at a table, before any model."""

from collections.abc import Iterable
from typing import Any

from stepreg.data import read_table
from stepreg.report.exploring import Exploration


def explore(data: Any, columns: str | Iterable[str] | None = None) -> Exploration:
    """Summaries and plots of a table, or of some of its columns, with notes on what looks odd.

    >>> float(explore("cars").numbers.loc["speed", "median"])
    15.0
    """
    names = [columns] if isinstance(columns, str) else [] if columns is None else list(columns)
    return Exploration(read_table(data), [str(name) for name in names])
