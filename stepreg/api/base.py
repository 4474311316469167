"""What every part of `Fit` rests on."""

from typing import Self

from stepreg.model import Model


class FitBase:
    def __init__(self, model: Model) -> None:
        self.model = model

    def _refit(self, model: Model) -> Self:
        """A fit of the same class for another model."""
        return type(self)(model)
