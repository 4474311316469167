"""Leverage, scaled residuals and influence for every row at once, and the usual cut-offs."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from stepreg.algebra.distributions import f_cutoff
from stepreg.analysis.residuals import Array
from stepreg.errors import InputError, did_you_mean
from stepreg.formulas import Setting, Sheet, graph_for

if TYPE_CHECKING:
    from stepreg.model import Model

MEASURES = (
    "observed",
    "fitted",
    "residual",
    "leverage",
    "semistudentized",
    "standardized",
    "studentized",
    "cooks_d",
    "dffits",
    "covratio",
)

#: "textbook", "r", or cut-offs by measure to use in place of the textbook's.
Cutoffs: TypeAlias = str | Mapping[str, float]


def row_sheet(model: Model) -> Sheet:
    """The formulas for one row, fed with all the rows."""
    design, solution = model.design, model.numeric
    known = {
        "n": model.n,
        "k": model.k,
        "df_residual": model.df_residual,
        "s": math.nan if solution.is_perfect else solution.s,
        "observed": design.y,
        "fitted": solution.fitted,
        "residual": solution.residuals,
        "leverage": solution.leverages,
        **({} if design.weights is None else {"row_w": design.weights}),
    }
    # Given the leverages, the formulas are the same for any number of predictors.
    setting = Setting(k=2, intercept=design.intercept, weighted=design.weights is not None)
    sheet = Sheet(graph_for(setting), known)
    return sheet.replacing(
        {"standardized": _without_noise(sheet["standardized"], model.df_residual)}
    )


def _without_noise(standardized: Array, df: int) -> Array:
    """If the other rows fit perfectly, u² = df, and float noise must not hide the division by 0."""
    largest = math.sqrt(df) * (1 + 1e-15)
    return np.where(
        stands_alone(standardized, df), np.copysign(largest, standardized), standardized
    )


def stands_alone(standardized: Array, df: int) -> Array:
    """Which rows hold all of the error, so that the fit without them is perfect."""
    return standardized**2 > df * (1 - 1e-13)


def measures(model: Model) -> dict[str, Array]:
    """Every quantity of one observation, for all of them. An undefined one is NaN."""
    sheet = row_sheet(model)
    return {name: sheet[name] for name in MEASURES}


def dfbetas(model: Model) -> Array:
    """How far each coefficient falls, in standard errors, when each row is left out.

    A row with leverage 1 gets zeros, as in R.
    """
    sheet, root = row_sheet(model), model.numeric.inverse_root
    leverage = sheet["leverage"]
    with np.errstate(all="ignore"):
        pull = np.where(leverage < 1, sheet["studentized"] / np.sqrt(1 - leverage), 0)
    changes = model.numeric.basis @ (root.T / np.hypot.reduce(root, axis=1))
    changes *= pull[:, None]
    return changes


def cutoffs_for(model: Model, cutoffs: Cutoffs = "textbook") -> dict[str, float]:
    """The size beyond which each measure is flagged. For `covratio` it is the distance from 1."""
    if isinstance(cutoffs, Mapping):
        return _with_own(_textbook_cutoffs(model), cutoffs)
    if str(cutoffs).lower() == "r":
        return _r_cutoffs(model.n, model.p)
    if cutoffs == "textbook":
        return _textbook_cutoffs(model)
    raise InputError('cutoffs must be "textbook", "r", or your own, as in {"cooks_d": 1}.')


def _textbook_cutoffs(model: Model) -> dict[str, float]:
    n, p = model.n, model.p
    return {
        "leverage": float(row_sheet(model)["leverage_cutoff"]),
        "studentized": 3,
        "cooks_d": 0.5,
        "dffits": 2 * math.sqrt(p / n),
        "dfbetas": 2 / math.sqrt(n),
        "covratio": 3 * p / n,
    }


def _r_cutoffs(n: int, p: int) -> dict[str, float]:
    """Those of R's `influence.measures`, which has none for the studentized residual."""
    share = p / (n - p) if n > p else math.inf
    return {
        "leverage": 3 * p / n,
        "studentized": math.inf,
        "cooks_d": f_cutoff(0.5, p, n - p),
        "dffits": 3 * math.sqrt(share),
        "dfbetas": 1,
        "covratio": 3 * share,
    }


def _with_own(usual: dict[str, float], own: Mapping[str, float]) -> dict[str, float]:
    for name, value in own.items():
        if name not in usual:
            hint = did_you_mean(str(name), usual) or f" The measures are {', '.join(usual)}."
            raise InputError(f"There is no cut-off for '{name}'.{hint}")
        if not (isinstance(value, Real) and float(value) > 0):
            raise InputError(f"The cut-off for {name} must be a positive number, not {value!r}.")
    return {**usual, **{name: float(value) for name, value in own.items()}}


def flags(model: Model, cutoffs: Mapping[str, float]) -> dict[str, Array]:
    """Which rows pass each cut-off. One that ties with it, to float accuracy, does not."""
    sheet = row_sheet(model)
    alone = stands_alone(sheet["standardized"], model.df_residual) & (model.df_residual > 1)
    sizes = {
        "leverage": sheet["leverage"],
        "studentized": np.where(alone, np.inf, np.abs(sheet["studentized"])),
        "cooks_d": sheet["cooks_d"],
        "dffits": np.where(alone, np.inf, np.abs(sheet["dffits"])),
        "dfbetas": np.where(alone, np.inf, np.abs(dfbetas(model)).max(axis=1)),
        "covratio": np.abs(sheet["covratio"] - 1),
    }
    return {name: size > cutoffs[name] * (1 + 1e-12) for name, size in sizes.items()}


def added_variable(model: Model, position: int) -> tuple[Array, Array]:
    """What the other columns leave unexplained of one column, and of the response.

    The line through these points has the column's coefficient as its slope.
    """
    solution, row = model.numeric, model.numeric.inverse_root[position]
    length = np.hypot.reduce(row)
    x = solution.basis @ (row / length) / length / model.design.root_weights
    return x, solution.residuals + solution.coefficients[position] * x
