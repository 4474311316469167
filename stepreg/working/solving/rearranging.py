"""Running a formula backwards, by undoing its operations from the outside in."""

from stepreg.algebra.functions import f_cutoff, sqrt, t_cutoff
from stepreg.algebra.tree import Apply, Expr, Number, Symbol
from stepreg.working.solving.collecting import collected


def solved_for(unknown: Symbol, left: Expr, right: Expr) -> list[Expr]:
    """The solutions of left = right, where only `right` holds the unknown. Squares give two.

    >>> from stepreg.algebra.printing import to_plain
    >>> ssr, b1, sxx = Symbol("ssr"), Symbol("b1"), Symbol("sxx")
    >>> [to_plain(root) for root in solved_for(b1, ssr, b1**2 * sxx)]
    ['sqrt(ssr / sxx)', '-sqrt(ssr / sxx)']
    """
    if not isinstance(right, Apply):
        return [left]
    places = [i for i, operand in enumerate(right.operands) if unknown.name in operand.names()]
    if len(places) > 1:
        solution = collected(left, right, unknown)
        return [solution] if solution else []
    inner = right.operands[places[0]]
    undone = _undone(right, places[0], left)
    return [solution for value in undone for solution in solved_for(unknown, value, inner)]


def _undone(node: Apply, place: int, value: Expr) -> list[Expr]:
    """What one operand must be, if the whole has this value."""
    first, last = node.operands[0], node.operands[-1]
    other = first if place else last
    match node.function, place:
        case "+", _:
            return [value - other]
        case "-", 0:
            return [value + other]
        case "-", 1:
            return [other - value]
        case "*", _:
            return [_over(value, other)]
        case "/", 0:
            return [value * other]
        case "/", 1:
            return [_over(other, value)]
        case "neg", 0:
            return [-value]
        case "sqrt", 0:
            return [value**2]
        case "abs", 0:
            return [value, -value]
        case "^", 0 if last == Number("2"):
            return [sqrt(value), -sqrt(value)]
        case "t_tail", 0:
            return [t_cutoff(value, last)]
        case "f_tail", 0:
            return [f_cutoff(value, *node.operands[1:])]
    return []


def _over(top: Expr, bottom: Expr) -> Expr:
    """A quotient with no fraction inside a fraction."""
    match top, bottom:
        case _, Apply("/", (above, below)):
            return _over(top * below, above)
        case Apply("/", (above, below)), _:
            return above / (below * bottom)
    return top / bottom
