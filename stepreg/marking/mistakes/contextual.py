"""Mistakes that need an exercise to say what its numbers mean. See `in_context`."""

from stepreg.algebra.functions import Value
from stepreg.marking.mistakes.declaring import also, mistake


@mistake(
    "",
    "Correlation rescaled with the units",
    "convert r along with the data",
    "A correlation has no units. What does a change of units do to the scatterplot's shape?",
)
def r_rescaled(r: Value, c: Value) -> Value:
    return c * r


@also("r-rescaled", "")
def r_rescaled_down(r: Value, c: Value) -> Value:
    return r / c


@mistake(
    "",
    "x in the wrong units",
    "put the amount into the line without converting it",
    "In which units was x recorded?",
)
def predict_wrong_units(b0: Value, b1: Value, new_x: Value, c: Value) -> Value:
    return b0 + b1 * (c * new_x)


@mistake(
    "",
    "x not transformed",
    "put x itself into the line",
    "The line was fitted to a transformed x, so transform the new value first.",
)
def x_not_transformed(b0: Value, b1: Value, raw_x: Value) -> Value:
    return b0 + b1 * raw_x


@mistake(
    "",
    "One dummy too many",
    "give every level its own dummy",
    "They would add up to the intercept's column. One level is the baseline.",
)
def dummy_trap(g: Value) -> Value:
    return g


@mistake(
    "",
    "Dummy's coefficient for the group's mean",
    "read the dummy's coefficient as the group's mean",
    "It is the difference from the baseline group.",
)
def dummy_is_mean(bj: Value) -> Value:
    return bj


@mistake(
    "",
    "Wrong baseline",
    "use one group's coefficient alone",
    "That compares it with the baseline. Is the baseline the group that you were asked about?",
)
def dummy_wrong_baseline(bj: Value) -> Value:
    return bj


@mistake(
    "",
    "Part of an interaction dropped",
    "use only one of the two coefficients",
    "This group's slope is the baseline slope together with the change that the interaction makes.",
)
def interaction_dropped(b1: Value) -> Value:
    return b1


@also("interaction-dropped", "")
def interaction_alone(b3: Value) -> Value:
    return b3


@mistake(
    "",
    "Coefficient of x for the slope of a curve",
    "use the coefficient of x alone",
    "x² cannot stay fixed while x moves, so the slope depends on where you are.",
)
def quadratic_slope(b1: Value) -> Value:
    return b1
