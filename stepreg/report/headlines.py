"""The few sentences at the top of a report."""

import math
from collections.abc import Iterator

from stepreg.analysis.conditions import why_unchecked
from stepreg.model import Model
from stepreg.phrases import capitalised, counted, joined, rows_text
from stepreg.report.collinearity import Collinearity
from stepreg.report.conditions import Conditions, pattern_seen
from stepreg.report.phrases import p_is, say
from stepreg.report.trial import Trial
from stepreg.report.unusual import Unusual
from stepreg.report.usefulness import share_explained


def headlines(
    model: Model,
    conditions: Conditions,
    unusual: Unusual,
    collinearity: Collinearity | None,
    trial: Trial,
) -> Iterator[str]:
    """Each names the step that has the details."""
    yield _fit(model)
    yield from _unusual(unusual)
    yield _conditions(model, conditions)
    if model.aliased:
        yield f"Not estimated, as exact combinations of others: {joined(model.aliased)} (step 2)."
    if collinearity and (
        high := [term for term in collinearity.high if term in model.design.terms]
    ):
        expected = ". Some overlap is usual with powers or interactions" * collinearity.is_built_in
        yield f"The other predictors largely repeat {joined(high)}{expected} (step 3)."
    if trial.selection:
        dropped = joined(trial.selection.dropped) or "no term"
        yield f"{trial.selection.title} would leave out {dropped} (step 3)."
    if trial.validation:
        yield (
            f"On {counted(trial.validation.n, 'row')} that the fit did not see, it misses by "
            f"about {say(trial.validation.rmse)} (step 6)."
        )


def _fit(model: Model) -> str:
    gaps = len(model.design.dropped_rows)
    left_out = f", and cannot use {gaps:,} more (step 1)" if gaps else ""
    rows = f"The fit uses {counted(model.n, 'row')}{left_out}."
    if not model.k or math.isnan(p := model.value("f_p")):
        return rows
    return f"{rows} {share_explained(model)}, and the overall F test gives {p_is(p)} (step 6)."


def _unusual(unusual: Unusual) -> Iterator[str]:
    if unusual.group:
        yield f"{capitalised(rows_text(unusual.group))} steer the fit as a group (step 5)."
    if alone := [row for row in unusual.influential if row not in unusual.group]:
        verb = "is" if len(alone) == 1 else "are each"
        yield f"{capitalised(rows_text(alone))} {verb} influential (step 5)."
    steering = {*unusual.group, *unusual.influential}
    if far := [row for row in unusual.beyond_chance if row not in steering]:
        verb = "lies" if len(far) == 1 else "lie"
        named = capitalised(rows_text(far, 5))
        yield f"{named} {verb} too far from the fit for a normal error (step 5)."
    if pinned := unusual.leverage_one:
        yield f"The fit is forced through {rows_text(pinned)}, with leverage 1 (step 5)."


def _conditions(model: Model, conditions: Conditions) -> str:
    if reason := why_unchecked(model):
        return f"The conditions cannot be checked. {reason}"
    concerns = [pattern_seen(f) for f in conditions.findings.values() if f.verdict == "concern"]
    if not concerns:
        return "The residuals raise no concern, which does not prove the conditions (step 5)."
    return f"The residuals raise concerns: {'; '.join(concerns)} (step 5)."
