"""What Huber and logistic regression share: each repeats a weighted least-squares fit."""

from numbers import Integral

import numpy as np

from stepreg.errors import InputError
from stepreg.model.inputs import Floats


def reweighted_step(basis: Floats, weights: Floats, weighted_y: Floats) -> Floats:
    """Weighted least squares on orthonormal columns: solve Q'WQ·b = Q'Wy."""
    products = (basis.T * weights) @ basis
    return np.linalg.lstsq(products, weighted_y @ basis, rcond=1e-15)[0].astype(float)


def check_iterations(most: int) -> None:
    if not (isinstance(most, Integral) and 1 <= most <= 10_000):
        raise InputError("max_iterations is a whole number from 1 to 10,000.")
