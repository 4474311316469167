"""Signs that can be read from the form of an expression: Σe² is never negative, nor is v'v."""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_

from stepreg.algebra.tree import Apply, Expr, Number
from stepreg.proofs.notation import ZERO, T, det, n, ungrouped
from stepreg.proofs.proof import Statement
from stepreg.proofs.writing import usual_definitions

# What is known of a sign, as two bits.
UNKNOWN, NOT_NEGATIVE, NOT_ZERO, POSITIVE = range(4)


class Signs:
    """What follows at a glance from some statements, and from the formula graph's definitions."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._known: dict[Expr, int] = {n: POSITIVE}
        self._equal: dict[Expr, list[Expr]] = {}
        for each in statements:
            left, right = ungrouped(each.left), ungrouped(each.right)
            if each.relation == "=":
                self._equal.setdefault(left, []).append(right)
            elif each.relation in ">≠":
                sign = POSITIVE if each.relation == ">" else NOT_ZERO
                gap = left if right == ZERO else left - right
                self._known |= dict.fromkeys([gap, *_defined_as(gap)], sign)

    def has(self, sign: int, tree: Expr) -> bool:
        return self._of(ungrouped(tree), ()) & sign == sign

    def doubts(self, tree: Expr) -> Iterator[Expr]:
        """The denominators that might be 0, and the like for roots and inverses."""
        for node in tree.walk():
            match node:
                case Apply("/", (_, bottom)) if not self.has(NOT_ZERO, bottom):
                    yield bottom
                case Apply("sqrt", (inside,)) if not self.has(NOT_NEGATIVE, inside):
                    yield inside
                case Apply("inverse", (matrix,)) if not self.has(NOT_ZERO, det(matrix)):
                    yield det(matrix)

    def _of(self, tree: Expr, path: tuple[Expr, ...]) -> int:
        if tree in path:
            return UNKNOWN
        sign = self._known.get(tree, UNKNOWN) | self._from_form(tree, path)
        for other in [*self._equal.get(tree, ()), *_defined_as(tree)]:
            sign |= UNKNOWN if sign == POSITIVE else self._of(other, (*path, tree))
        return sign

    def _from_form(self, tree: Expr, path: tuple[Expr, ...]) -> int:
        if isinstance(tree, Number):
            return NOT_NEGATIVE * (tree.value >= 0) | NOT_ZERO * (tree.value != 0)
        if not isinstance(tree, Apply):
            return UNKNOWN
        signs = [self._of(operand, path) for operand in tree.operands]
        match tree:
            case Apply("*", (left, right)) if left == T(right):
                return NOT_NEGATIVE
            case Apply("*" | "/"):
                return reduce(and_, signs)
            case Apply("+" | "total" | "sqrt") if reduce(and_, signs) & NOT_NEGATIVE:
                return max(signs)
            case Apply("^", (_, Number("2"))):
                return NOT_NEGATIVE | signs[0]
            case Apply("variance"):
                return NOT_NEGATIVE
        return UNKNOWN


def _defined_as(tree: Expr) -> list[Expr]:
    return [each.statements[0].right for each in usual_definitions([tree])]
