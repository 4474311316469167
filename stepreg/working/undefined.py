"""Why a quantity has no value."""

from stepreg.working.subject import Subject


def why_undefined(subject: Subject, name: str) -> str:
    """The cause, found at the first step on the way that has no value."""
    sheet = subject.sheet
    steps = sheet.steps_to([name])
    first = next(step for step in steps if sheet[step] is None)
    route = sheet.route(first)
    inputs = {each: sheet[each] for each in (route.inputs if route else ())}
    zero = {each for each, value in inputs.items() if not sheet.graph[each].is_column and not value}
    if "df_model" in zero:
        return "the model has no predictors"
    if "df_residual" in zero or "df_total" in zero:
        return "the model has as many coefficients as rows, so no degrees of freedom are left"
    if zero & {"sst", "syy", "sd_y"} or subject.value("sst") == 0:
        return f"{subject.response} does not vary, so there is nothing to explain (0/0)"
    if inputs.get("leverage") == 1:
        return "the leverage is 1: the fit passes through this point, whatever its y"
    if "sse" in zero and first in ("step_aic", "step_bic", "log_likelihood"):
        return "every point lies exactly on the fit, so SSE = 0, which has no logarithm"
    if subject.value("sse") == 0:
        return "every point lies exactly on the fit, so s = 0, and dividing by it gives no number"
    if first in ("studentized", "covratio"):
        return "without this row the fit would be exact, so it has no scatter to measure against"
    return "its formula has no value for these numbers"
