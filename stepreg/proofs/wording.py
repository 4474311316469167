"""The reasons that stand beside lines."""

from collections.abc import Sequence

from stepreg.algebra.tree import Expr
from stepreg.document import Span
from stepreg.proofs.notation import ungrouped
from stepreg.proofs.printing import math, prose, stated
from stepreg.proofs.proof import Chain, Definition, Fact, Statement, Step


def reason(before: Expr, step: Step) -> list[Span]:
    """A step's own words or, if it has none, the facts that it substitutes."""
    if step.reason:
        return prose(step.reason)
    if all(isinstance(fact, Definition) for fact in step.uses):
        defined = joined_spans([[math(fact.statements[0].left)] for fact in step.uses])
        return ["definition" + "s" * (len(step.uses) > 1) + " of ", *defined]
    if all(isinstance(fact, Chain) for fact in step.uses):
        found = joined_spans([[math(fact.statements[0].left)] for fact in step.uses])
        return [*found, " was found above"]
    used = [each for fact in step.uses for each in _relevant(fact, before, step.line)]
    if used == [Statement(before, step.relation, step.line)]:
        return ["proved earlier"]
    return ["since ", *joined_spans([[stated(each)] for each in used])]


def _relevant(fact: Fact, before: Expr, after: Expr) -> list[Statement]:
    """The statements whose left side comes or goes in this step; the first, for each such side."""
    old, new = (set(ungrouped(line).walk()) for line in (before, after))
    changed = {each.left: each for each in reversed(fact.statements) if each.left in old ^ new}
    inner = {part for left in changed for part in left.walk() if part != left}
    outer = [each for each in changed.values() if each.left not in inner]
    return outer[::-1] or [fact.statements[0]]


def joined_spans(items: Sequence[Sequence[Span]]) -> list[Span]:
    """
    >>> "".join(joined_spans([["a"], ["b"], ["c"]]))
    'a, b and c'
    """
    joints = ["", *[", "] * (len(items) - 2), " and "]
    return [span for joint, item in zip(joints, items, strict=False) for span in (joint, *item)]
