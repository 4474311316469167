"""What every part of `Fit` rests on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from stepreg.model import Model

if TYPE_CHECKING:
    import pandas as pd


class FitBase:
    def __init__(self, model: Model) -> None:
        self.model = model

    def _refit(self, model: Model) -> Self:
        """A fit of the same class for another model."""
        return type(self)(model)

    def _rows(self) -> pd.Index:
        """The index of a table by row: the rows of the user's data, counted from 1."""
        import pandas as pd

        return pd.Index(self.model.design.rows, name="row", copy=True)
