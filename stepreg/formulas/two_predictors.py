"""Sums for several predictors, and the textbook's route to two slopes without matrices."""

from stepreg.algebra.functions import Value, sqrt, total
from stepreg.formulas.declaring import quantity, route
from stepreg.formulas.limits import CORRELATION, SPREAD
from stepreg.formulas.setting import each_of_several, two_predictors


@quantity(r"\sum x_j", "Total of the predictor", when=each_of_several)
def sum_xj(xj: Value) -> Value:
    return total(xj)


@quantity(r"\bar{x}_j", "Mean of the predictor", when=each_of_several)
def mean_xj(sum_xj: Value, n: Value) -> Value:
    return sum_xj / n


@quantity("S_{jj}", "Sum of squares of the predictor", when=each_of_several, limits=SPREAD)
def sjj(xj: Value, mean_xj: Value) -> Value:
    return total((xj - mean_xj) ** 2)


@quantity("S_{jy}", "Sum of products with y", when=each_of_several)
def sjy(xj: Value, mean_xj: Value, y: Value, mean_y: Value) -> Value:
    return total((xj - mean_xj) * (y - mean_y))


@quantity("S_{12}", "Sum of products of the predictors", when=two_predictors)
def s12(x1: Value, mean_x1: Value, x2: Value, mean_x2: Value) -> Value:
    return total((x1 - mean_x1) * (x2 - mean_x2))


@quantity("r_{12}", "Correlation of the predictors", when=two_predictors, limits=CORRELATION)
def r12(s12: Value, s11: Value, s22: Value) -> Value:
    return s12 / sqrt(s11 * s22)


@quantity("D", "Common denominator", when=two_predictors, limits=SPREAD)
def determinant(s11: Value, s22: Value, s12: Value) -> Value:
    """Zero when one predictor is a straight-line function of the other."""
    return s11 * s22 - s12**2


@route("b1")
def b1_of_two(s22: Value, s1y: Value, s12: Value, s2y: Value, determinant: Value) -> Value:
    return (s22 * s1y - s12 * s2y) / determinant


@route("b2")
def b2_of_two(s11: Value, s2y: Value, s12: Value, s1y: Value, determinant: Value) -> Value:
    return (s11 * s2y - s12 * s1y) / determinant


@route("b0", when=two_predictors)
def b0_of_two(mean_y: Value, b1: Value, mean_x1: Value, b2: Value, mean_x2: Value) -> Value:
    return mean_y - b1 * mean_x1 - b2 * mean_x2


@route("c_b1")
def c_b1_of_two(s22: Value, determinant: Value) -> Value:
    return s22 / determinant


@route("c_b2")
def c_b2_of_two(s11: Value, determinant: Value) -> Value:
    return s11 / determinant
