"""How many predictors a problem has, which decides the formulas that apply to it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from unicodedata import normalize

from stepreg.errors import InputError
from stepreg.formulas import Graph, Setting, graph_for
from stepreg.formulas.names import resolve
from stepreg.working.solving.stated import Stated

MOST_PREDICTORS = 100

#: With this many predictors, no formula is a special case.
SEVERAL = 3

#: Quantities that tell of the whole model, and so of its number of predictors.
OF_THE_MODEL = [
    "n",
    "k",
    "df_model",
    "df_residual",
    "df_total",
    "sst",
    "ssr",
    "sse",
    "msr",
    "mse",
    "mst",
    "s",
    "r_squared",
    "adj_r_squared",
    "f",
    "f_p",
    "syy",
    "var_y",
    "sd_y",
    "sse_reduced",
    "r_squared_reduced",
    "q",
    "partial_f",
    "step_aic",
    "step_bic",
    "aic",
    "bic",
]
NESTED = {"sse_reduced", "r_squared_reduced", "q", "partial_f"}
_OF_TWO = ("r12", "s11", "s12", "s22", "s1y", "s2y", "determinant")


def name_in(graph: Graph, typed: str) -> str:
    """A quantity's name in a graph; empty if the graph has none."""
    with suppress(InputError):
        return resolve(typed, graph)
    return ""


def of_the_model(stated: Mapping[str, Stated]) -> dict[str, Stated]:
    """The given numbers that mean the same for any number of predictors."""
    graph = graph_for(Setting(k=SEVERAL))
    return {typed: each for typed, each in stated.items() if name_in(graph, typed) in OF_THE_MODEL}


def highest_named(typed_names: Iterable[str]) -> int:
    """The number of the last predictor that some names mention, and at least 1.

    >>> highest_named(["b1", "SE(b₃)", "R2"])
    3
    """
    line, highest = graph_for(Setting()), 1
    for typed in typed_names:
        if not name_in(line, typed):
            number = re.search(r"[bxs]_?([0-9]{1,3})", normalize("NFKC", typed).lower())
            highest = max(
                highest, 2 if typed.lower() in _OF_TWO else int(number[1]) if number else 1
            )
    return highest


def is_of_a_line(typed: str) -> bool:
    """Whether only simple regression has a quantity, as with r or Sxx."""
    name = name_in(graph_for(Setting()), typed)
    return name.startswith("sum_x") or (bool(name) and name not in graph_for(Setting(k=SEVERAL)))


def is_p_value(typed: str) -> bool:
    """
    >>> is_p_value("p_b7"), is_p_value("partial_f_p"), is_p_value("prediction")
    (True, True, False)
    """
    graph = graph_of(highest_named([typed]), Setting())
    return graph.limits(name_in(graph, typed)).is_p_value


def graph_of(k: int, setting: Setting) -> Graph:
    if k > MOST_PREDICTORS:
        raise InputError(f"That makes {k} predictors. The limit is {MOST_PREDICTORS}.")
    return graph_for(replace(setting, k=k))
