"""When too little is given: what else would be enough."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from stepreg.formulas import Graph
from stepreg.formulas.graph import numbered
from stepreg.working.solving.limits import limit_of
from stepreg.working.solving.ways import Way

#: Numbers that problems give together. Whoever has some of a set is likely to have the rest.
SETS = (
    "sxy sxx syy mean_x mean_y",
    "r sd_x sd_y mean_x mean_y",
    "bj se_bj",
    "sse sst ssr",
    "s r_squared",
    "sum_x sum_y sum_xy sum_xx sum_yy",
    "bj_lower bj_upper",
    "sse_reduced sse q",
    "r_squared_reduced r_squared q",
    "observed leverage",
    "prediction se_mean",
)

#: Each of these has the sign of the slope.
SIGNED = {"sign", "b1", "r", "sxy", "cov", "b1_xy"}

MOST_OFFERED, LARGEST_SEARCHED = 4, 3


class Reach:
    """What follows from some quantities, going by their names alone. `at` is every new x."""

    def __init__(self, graph: Graph, ways: Sequence[Way]) -> None:
        self._graph = graph
        self._users: dict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
        for way in ways:
            if len(way.trees) == 1 or limit_of(graph[way.name]).range.low >= 0:
                self._add(way.name, way.inputs)
            elif graph.setting.k == 1 and way.name in (*SIGNED, "t_b1"):
                self._add(way.name, [*way.inputs, "sign"])
        for name in SIGNED:
            self._add("sign", [name])
        for name in (*graph.predictors("new_x"), *graph.predictors("row_x")):
            self._add(name, ["at"])

    def _add(self, name: str, inputs: Collection[str]) -> None:
        for each in inputs:
            self._users[each].append((name, frozenset(inputs)))

    def of(self, known: Iterable[str], more: Iterable[str]) -> set[str]:
        """`known` is all that was in reach before `more` came."""
        fresh = list(more)
        reached = {*known, *fresh}
        for each in fresh:
            for name, inputs in self._users[each]:
                if name not in reached and inputs <= reached:
                    reached.add(name)
                    fresh.append(name)
        return reached


def enough_for(
    wanted: str, graph: Graph, ways: Sequence[Way], given: Collection[str], found: Collection[str]
) -> list[tuple[str, ...]]:
    """Sets of further numbers that would each be enough, with none to spare; likeliest first."""
    reach = Reach(graph, ways)
    known = {*found, *(["sign"] if SIGNED & set(found) else [])}
    extras = [name for name in _likely(graph, wanted, given) if name not in (*known, wanted)]
    offers: list[tuple[str, ...]] = []
    for size in range(1, LARGEST_SEARCHED + 1):
        for extra in combinations(extras, size):
            is_new = not any(set(offer) <= set(extra) for offer in offers)
            if is_new and wanted in reach.of(known, extra):
                offers.append(extra)
            if len(offers) == MOST_OFFERED:
                return offers
        if offers and size > 1:
            return offers
    if offers or wanted not in reach.of(known, extras):
        return offers
    for name in reversed(extras):
        fewer = [each for each in extras if each != name]
        extras = fewer if wanted in reach.of(known, fewer) else extras
    return [tuple(extras)]


def _likely(graph: Graph, wanted: str, given: Collection[str]) -> list[str]:
    own = graph[wanted].j
    numbers = graph.setting.coefficients if own is None or graph.setting.k == 1 else [own]
    sets = [
        dict.fromkeys(numbered(name, j) for name in names.split() for j in _those(name, numbers))
        for names in SETS
    ]
    sets.sort(key=lambda names: -len(names.keys() & given))
    likely = dict.fromkeys(name for names in sets for name in names if name in graph)
    return ["sign", "at", "n", "k", *likely]


def _those(template: str, numbers: Sequence[int]) -> Sequence[int]:
    """Every coefficient may be needed. Of several, no one's error or interval helps another."""
    return numbers if template == "bj" or len(numbers) == 1 else [1] * (len(numbers) == 2)
