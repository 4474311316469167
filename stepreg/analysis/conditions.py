"""A verdict on each condition of the model, from a departure's size as well as its p-value."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from stepreg.analysis import departures
from stepreg.analysis.axes import FITTED, Axis, fitted_axis, predictor_axes
from stepreg.analysis.departures import Departure
from stepreg.analysis.residual_tests import square
from stepreg.analysis.residuals import Residuals, why_no_scatter

if TYPE_CHECKING:
    from stepreg.model import Model

#: The p-value below which each departure is taken as real. Together they allow under 10%.
CURVE_ALPHA, FAN_ALPHA, SHAPE_ALPHA, TIME_ALPHA = 0.01, 0.03, 0.05, 0.01
#: Fewer residual degrees of freedom show no pattern reliably.
LEAST_DF = 6


@dataclass(frozen=True)
class Finding:
    """What was seen of one condition.

    The verdict is "concern" (real and large), "slight" (real but small), "unclear" (it could be
    chance), "knock-on" (gone once an earlier concern is mended), "no sign" or "not checked".
    """

    verdict: str = "not checked"
    seen: tuple[Departure, ...] = ()  #: those that share the verdict, the clearest first

    @property
    def patterns(self) -> tuple[str, ...]:
        return () if self.verdict in ("no sign", "not checked") else self.seen[0].patterns

    @property
    def p(self) -> float:
        return self.seen[0].p if self.seen else math.nan

    @property
    def size(self) -> float:
        return self.seen[0].size if self.seen else math.nan

    @property
    def against(self) -> tuple[str, ...]:
        """The names of what the pattern was seen against."""
        return tuple(axis.name for axis in self.axes) if self.patterns else ()

    @property
    def axes(self) -> list[Axis]:
        return [departure.axis for departure in self.seen if departure.axis]

    def __repr__(self) -> str:
        return f"{self.verdict}: {', '.join(self.patterns)}" if self.patterns else self.verdict


class Findings(NamedTuple):
    linearity: Finding = Finding()
    constant_variance: Finding = Finding()
    normality: Finding = Finding()
    independence: Finding = Finding()

    @property
    def concerns(self) -> tuple[str, ...]:
        return tuple(name for one in self if one.verdict == "concern" for name in one.patterns)


def why_unchecked(model: Model) -> str:
    """Why no condition can be checked; empty if they can."""
    if not why_no_scatter(model) and model.df_residual < LEAST_DF:
        return f"{model.n} rows are too few for this model to tell a pattern from chance."
    return why_no_scatter(model)


def examine(model: Model, time: Axis | None = None) -> Findings:
    """Judge the conditions in turn, since a curve can pass for a fan, and a fan for heavy tails."""
    if why_unchecked(model):
        return Findings()
    residuals, axes = Residuals.of(model), _axes(model)
    linearity = _judge(_along_each(departures.curve, residuals, axes), CURVE_ALPHA)
    straight = _straightened(residuals, linearity)
    spread = _twice(lambda r: _along_each(departures.fan, r, axes), FAN_ALPHA, residuals, straight)
    even = departures.evened(straight, spread.axes[0]) if spread.verdict == "concern" else straight
    normality = _twice(lambda r: [departures.shape(r)], SHAPE_ALPHA, residuals, even)
    if time is None:
        return Findings(linearity, spread, normality)
    serial = _twice(
        lambda r: [departures.autocorrelation(r, time)], TIME_ALPHA, residuals, straight
    )
    return Findings(linearity, spread, normality, serial)


def _axes(model: Model) -> list[Axis]:
    """With one term, the fitted values only repeat the predictor."""
    axes = predictor_axes(model)
    return axes if len(axes) <= 1 else [fitted_axis(model), *axes]


def _along_each(
    look: Callable[[Residuals, Axis], Departure | None], residuals: Residuals, axes: Sequence[Axis]
) -> list[Departure]:
    """Look along every axis, and raise the p-values to allow for that (Bonferroni).

    The fitted values get as much of the allowance as all the predictors together.
    """
    seen = [(axis, found) for axis in axes if (found := look(residuals, axis))]
    shares = [max(len(seen) - 1, 1) if axis.name == FITTED else 1 for axis, _ in seen]
    return [
        replace(found, p=min(found.p * sum(shares) / share, 1))
        for (_, found), share in zip(seen, shares, strict=True)
    ]


def _verdict(departure: Departure, alpha: float) -> str:
    if departure.p < alpha:
        return "concern" if departure.is_large else "slight"
    return "unclear" if departure.p < (0.1 if departure.is_large else 0.05) else "no sign"


def _judge(found: Iterable[Departure | None], alpha: float) -> Finding:
    """The gravest verdict that any of the departures earns."""
    clearest = sorted(filter(None, found), key=lambda one: (one.p, -abs(one.size)))
    for verdict in ("concern", "slight", "unclear", "no sign"):
        if seen := tuple(one for one in clearest if _verdict(one, alpha) == verdict):
            return Finding(verdict, seen)
    return Finding()


def _twice(
    look: Callable[[Residuals], Iterable[Departure | None]],
    alpha: float,
    residuals: Residuals,
    mended: Residuals,
) -> Finding:
    """A concern is only a knock-on if it is gone once the earlier concerns are mended."""
    first = _judge(look(residuals), alpha)
    if mended is residuals:
        return first
    second = _judge(look(mended), alpha)
    if second.verdict == "concern":
        return first if first.verdict == "concern" else second
    return replace(first, verdict="knock-on") if first.verdict == "concern" else first


def _straightened(residuals: Residuals, linearity: Finding) -> Residuals:
    """The residuals with the clearest curve taken out, if enough of them would be left."""
    if linearity.verdict != "concern":
        return residuals
    axis = linearity.axes[0]
    straight = residuals.after_adding([square(axis.values), *departures.bends(axis)])
    is_usable = straight.df >= LEAST_DF and straight.sse > 1e-20 * residuals.sse
    return straight if is_usable else residuals
