"""Whether two models can be compared by a partial F test."""

import numpy as np

from stepreg.errors import InputError
from stepreg.model.design import Design
from stepreg.model.inputs import Floats
from stepreg.model.model import Model
from stepreg.phrases import listed, rows_text


def nested(first: Model, second: Model) -> tuple[Model, Model]:
    """The smaller model and the larger, if the smaller is a special case of the larger."""
    small, large = sorted((first, second), key=lambda model: model.p)
    _check_same_rows(small.design, large.design)
    _check_same_response(small.design, large.design)
    if outside := _outside(small, large):
        raise InputError(
            f'These models are not nested: "{large.formula}" lacks {listed(outside)}, as used in '
            f'"{small.formula}". Compare them by AIC or by cross-validation.'
        )
    if small.p == large.p:
        raise InputError("These two models are the same: neither has a column that adds anything.")
    return small, large


def _check_same_rows(small: Design, large: Design) -> None:
    if not np.array_equal(small.rows, large.rows):
        odd = np.setxor1d(small.rows, large.rows)
        raise InputError(
            f"These models were not fitted to the same rows: one has {small.n:,} and the other "
            f"{large.n:,}, and they differ in {rows_text(odd)}. Fit both to the same rows, "
            "for instance by removing the incomplete ones first."
        )


def _check_same_response(small: Design, large: Design) -> None:
    if not np.array_equal(small.y, large.y):
        names = small.response.name, large.response.name
        how = "the same data" if names[0] == names[1] else "the same response ({} and {})"
        raise InputError(
            f"These models do not have {how.format(*names)}, so F cannot compare them."
        )
    if not np.all(_weights(small) == _weights(large)):
        raise InputError("These models do not have the same weights, so F cannot compare them.")


def _weights(design: Design) -> Floats | int:
    return 1 if design.weights is None else design.weights


def _outside(small: Model, large: Model) -> list[str]:
    """The first column of the small model that the large one's columns cannot make up."""
    inner, outer = small.numeric.basis, large.numeric.basis
    left = np.linalg.norm(inner - outer @ (outer.T @ inner), axis=0)
    return [name for name, length in zip(small.names, left, strict=True) if length > 1e-7][:1]
