"""The verdict on a p-value that is given as a bound or a range."""

from stepreg.marking.paper import Paper
from stepreg.marking.reading import Bounds
from stepreg.marking.verdicts import Finding

#: Below this, a p-value is usually reported as a bound.
SMALL_P = 0.001
#: Neighbouring columns of a printed table differ by at most this factor, and end near this area.
TABLE_STEP, TABLE_END = 5, 0.1


def judge_bounds(paper: Paper, part: str, bounds: Bounds) -> Finding:
    name = paper.problem.quantities[part]
    key = paper.problem.key(name)
    if not key.is_probability:
        return Finding("unreadable", "Only a p-value can be given as a bound. Give a number.")
    if bounds.low <= key.value <= bounds.high:
        return _true_bounds(bounds, paper.problem.is_strict)
    careful = paper.evidence.careful
    faulty = paper.faulty(careful.trace(name, 0)[0])
    is_credited = _true_bounds(bounds, paper.problem.is_strict).verdict in ("right", "rounding")
    is_earned = not (paper.problem.is_strict and any(map(paper.is_degenerate, faulty)))
    if bounds.low <= careful[name][0, 0] <= bounds.high and is_credited and is_earned:
        return Finding("follows", sources=faulty) if faulty else Finding("rounding")
    return Finding("wrong")


def _true_bounds(bounds: Bounds, is_strict: bool) -> Finding:
    if bounds.high <= SMALL_P:
        return Finding("right")
    if is_strict or (bounds.low <= 0 and bounds.high > TABLE_END):
        return Finding("wrong", "loose")
    if bounds.high <= TABLE_STEP * bounds.low or bounds.low >= TABLE_END:
        return Finding("rounding", "table")
    return Finding("imprecise", "loose")
