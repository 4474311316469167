"""The names and labels of the page's fields."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from stepreg.api.fit import fit
from stepreg.data import DATASETS, Table
from stepreg.document import Math
from stepreg.document.html import Html
from stepreg.errors import InputError
from stepreg.formulas import Graph, Quantity, Setting, graph_for
from stepreg.formulas.names import askable

#: The quantities under each of the form's headings. A name with j is there for each coefficient.
TOPICS = {
    "line": "mean_x mean_y sxx sxy bj r",
    "sums": "n sum_x sum_y sum_xx sum_yy sum_xy syy var_x var_y sd_x sd_y cov b1_xy b0_xy "
    "s12 r12 sum_xj mean_xj sjj sjy percent_bj",
    "fit": "sst ssr sse r_squared adj_r_squared s df_model df_residual df_total msr mse mst "
    "r_squared_xj tolerance_bj vif_bj",
    "tests": "t_critical t_star se_bj t_bj p_bj bj_margin bj_lower bj_upper r_critical "
    "f f_critical f_p sse_reduced r_squared_reduced q partial_f partial_f_critical partial_f_p",
    "prediction": "prediction se_mean mean_margin mean_lower mean_upper se_prediction "
    "prediction_margin prediction_lower prediction_upper back_prediction",
    "row": "observed fitted residual leverage semistudentized standardized studentized cooks_d "
    "dffits covratio",
}


def topics(names: Collection[str], graph: Graph, terms: Sequence[str]) -> dict[str, list[Any]]:
    """A field for each of these quantities, under its heading."""
    quantities = [graph[name] for name in askable(graph) if name in names]
    return {
        topic: [_field(each, terms) for each in _in_order(quantities, listed.split(), len(terms))]
        for topic, listed in TOPICS.items()
    }


def _in_order(quantities: list[Quantity], listed: list[str], k: int) -> list[Quantity]:
    """As listed, but a coefficient at a time, and with the intercept's inference last."""
    first_of_each = next((i for i, name in enumerate(listed) if re.search("(?<!ad)j", name)), 0)

    def place(quantity: Quantity) -> tuple[int, ...]:
        i, j = listed.index(quantity.template), quantity.j
        if j is None:
            return (i,)
        return first_of_each, j if j or (k > 1 and quantity.template == "bj") else k + 1, i

    return sorted((each for each in quantities if each.template in listed), key=place)


def _field(quantity: Quantity, terms: Sequence[str]) -> dict[str, str]:
    title, j = quantity.title, quantity.j
    if j and len(terms) > 1:
        title = "Coefficient" if quantity.template == "bj" else title
        term = terms[j - 1]
        title = title.replace("the predictor", term) if "predictor" in title else f"{title}: {term}"
    elif j is not None and quantity.template != "bj":
        title += ": slope" if j else ": intercept"
    is_a_word = quantity.name.endswith(("_margin", "_lower", "_upper"))  # The title has said it.
    symbol = "" if is_a_word else Html().inline(Math.of(quantity.symbol))
    return {"name": quantity.name, "title": title, "symbol": symbol}


def columns(table: Table) -> list[dict[str, Any]]:
    """Each column's name, how a formula writes it, and whether it holds numbers."""
    return [
        {
            "name": name,
            "term": name if name.isascii() and name.isidentifier() else f"`{name}`",
            "is_numeric": _is_numeric(table, name),
        }
        for name in table.names
    ]


def _is_numeric(table: Table, name: str) -> bool:
    try:
        return table.column(name).kind == "number"
    except InputError:  # Numbers with a slip among them, which is reported if they are used.
        return True


def vocabulary() -> dict[str, Any]:
    """What the page needs to be usable before Python has loaded."""
    line, plane = graph_for(Setting()), graph_for(Setting(k=2))
    of_data = fit(x=[1, 2, 3], y=[2, 4, 5]).model.exact_sheet()
    of_a_line = topics(line, line, ["x"])
    further = topics(plane.keys() - line.keys(), plane, ["x1", "x2"])
    sign = {"name": "sign", "title": "Sign of the slope (1 or −1)", "symbol": ""}
    counts = [_field(line["k"], ["x"]), sign]
    return {
        "topics": topics([name for name in line if name in of_data], line, ["x"]),
        "givens": {
            topic: [*of_a_line[topic], *further[topic], *counts * (topic == "line")]
            for topic in TOPICS
        },
        "sets": {
            name: {"title": data.title, "about": f"{data.description} {data.credit}"}
            for name, data in DATASETS.items()
        },
    }
