"""Whether numbers can all be true, allowing for their rounding.

Each quantity starts with the range that its rounding or its nature allows, and every formula
narrows the ranges in turn. No true value is ever cut off, so an empty range proves a clash.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from stepreg.formulas import Graph
from stepreg.formulas.limits import Limits
from stepreg.working.solving.ranges import Range, range_of
from stepreg.working.solving.ways import Way

#: Ranges can go on shrinking by ever less. Each is passed on this many times at most.
MOST_CHANGES = 6

#: Ranges keep a spread at least this far above 0, so that dividing by it keeps a sign.
TINY = 1e-130


class ClashError(Exception):
    """No value is left for a quantity."""


def narrowed(graph: Graph, ways: Sequence[Way], given: Mapping[str, Range]) -> dict[str, Range]:
    """The range that is left for every quantity, or a ClashError."""
    ranges = {name: _widest(quantity.limits) for name, quantity in graph.items()}
    for name, stated in given.items():
        ranges[name] = _kept(graph, name, [stated.within(ranges[name])])
    users, changes = defaultdict(list), dict.fromkeys(graph, 0)
    for way in ways:
        for name in way.inputs:
            users[name].append(way)
    waiting = dict.fromkeys(way for name in given for way in users[name])
    while waiting:
        del waiting[way := next(iter(waiting))]
        before = ranges[way.name]
        after = ranges[way.name] = _kept(graph, way.name, list(_options(way, ranges)))
        if _has_shrunk(before, after) and changes[way.name] < MOST_CHANGES:
            changes[way.name] += 1
            waiting |= dict.fromkeys(users[way.name])
    return ranges


def do_clash(graph: Graph, ways: Sequence[Way], given: Mapping[str, Range]) -> bool:
    try:
        narrowed(graph, ways, given)
    except ClashError:
        return True
    return False


def fewest_that_clash(
    graph: Graph, ways: Sequence[Way], given: Mapping[str, Range], suspects: Sequence[str]
) -> list[str]:
    """Some suspects that clash, and would not with any one of them left out."""
    kept = dict(given)
    for name in reversed(suspects):
        others = {each: stated for each, stated in kept.items() if each != name}
        kept = others if do_clash(graph, ways, others) else kept
    return [name for name in suspects if name in kept]


def _widest(limits: Limits) -> Range:
    """A count is left open above, so that numbers which make it too large are no clash."""
    low = TINY if limits.is_spread else limits.low
    return Range(low, math.inf if limits.is_count else limits.high)


def _options(way: Way, ranges: Mapping[str, Range]) -> Iterator[Range]:
    return (range_of(tree, ranges).within(ranges[way.name]) for tree in way.trees)


def _kept(graph: Graph, name: str, options: Sequence[Range]) -> Range:
    """The least range that covers the options. A count keeps whole numbers only."""
    if graph[name].limits.is_count:
        options = [Range(_whole(low, 1), _whole(high, -1)) for low, high in options]
    options = [option for option in options if not option.is_empty]
    if not options:
        raise ClashError(name)
    return Range(min(low for low, _ in options), max(high for _, high in options))


def _whole(end: float, direction: int) -> float:
    return float(direction * math.ceil(direction * end)) if math.isfinite(end) else end


def _has_shrunk(before: Range, after: Range) -> bool:
    """Whether a range is narrower by enough to be worth passing on."""
    if math.isfinite(before.high - before.low):
        return after.high - after.low < 0.9 * (before.high - before.low)
    return any(
        not math.isclose(old, new, rel_tol=0.1, abs_tol=1e-30)
        for old, new in zip(before, after, strict=True)
    )
