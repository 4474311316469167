"""The jackknife: how much the coefficients move as each row in turn is left out."""

from dataclasses import dataclass

import numpy as np

from stepreg.analysis.validation import leave_one_out
from stepreg.errors import InputError
from stepreg.model import Model
from stepreg.model.inputs import Floats


@dataclass(frozen=True)
class Shifts:
    """b₍ᵢ₎ − b: a row for each row that is left out, and a column for each coefficient."""

    values: Floats

    @property
    def bias(self) -> Floats:
        return (len(self.values) - 1) * self.values.mean(axis=0)

    @property
    def se(self) -> Floats:
        lengths = np.hypot.reduce(self.values - self.values.mean(axis=0), axis=0)
        return lengths * np.sqrt(1 - 1 / len(self.values))


def jackknife(model: Model) -> Shifts:
    """b₍ᵢ₎ − b = −(X'X)⁻¹xᵢ·eᵢ / (1 − hᵢ)."""
    errors = leave_one_out(model).errors * model.design.root_weights
    if np.isnan(errors).any():
        raise InputError(
            f"Row {model.design.rows[np.isnan(errors)][0]} has leverage 1: without it, some "
            "coefficient cannot be estimated, so there is no jackknife. Remove the term that "
            "rests on that row, or merge its category with another."
        )
    return Shifts(-errors[:, None] * (model.numeric.basis @ model.numeric.inverse_root.T))
