"""A formula with its numbers put in, to enough figures that a calculator gives the result."""

from collections.abc import Mapping
from fractions import Fraction

from stepreg.algebra.decimals import decimal, in_full
from stepreg.algebra.functions import Value, exactly
from stepreg.algebra.real import Real
from stepreg.algebra.tree import Apply, Expr, Number, Symbol
from stepreg.working.numbers import (
    HELPFUL_DIGITS,
    exact_tree,
    figures_in,
    magnitude,
)

#: Rounded inputs are tried up to this many figures. Past it, they are substituted exactly.
MOST_FIGURES = 40


def substituted(tree: Expr, inputs: Mapping[str, Value], text: str, digits: int) -> Expr | None:
    """The formula with numbers in it, to the fewest figures that give the printed result."""
    if "total" in tree.functions() or isinstance(tree, Symbol):
        return None
    for figures in range(digits, MOST_FIGURES):
        attempt = _filled(tree, {name: _typed(each, figures) for name, each in inputs.items()})
        if text.startswith("<") or _gives(attempt, text, digits):
            return attempt
    return _filled(tree, {name: exact_tree(each) for name, each in inputs.items()})


def _typed(value: Real, figures: int) -> Expr:
    """An input as it would be typed: in full if it is short, and otherwise rounded."""
    return Number(in_full(value, max(figures, HELPFUL_DIGITS)) or decimal(value, figures))


def _filled(tree: Expr, numbers: Mapping[str, Expr]) -> Expr:
    """Substitute, and do the steps that no one writes down: |−2| is 2, and −(−2) is 2."""
    if not isinstance(tree, Apply):
        return tree.substitute(numbers)
    operands = tuple(_filled(operand, numbers) for operand in tree.operands)
    first = operands[0]
    is_negative = isinstance(first, Number) and first.digits.startswith("-")
    if isinstance(first, Number) and (
        tree.function == "abs" or (tree.function == "neg" and is_negative)
    ):
        return Number(first.digits.removeprefix("-"))
    return Apply(tree.function, operands)


def _gives(arithmetic: Expr, text: str, digits: int) -> bool:
    """Whether the arithmetic rounds to `text`. A short result, such as 3, is held to `digits`."""
    result, target = exactly(arithmetic, {}), Real.of(text)
    if result is None or not target:
        return result == target
    last_place = magnitude(target) - max(digits, figures_in(text)) + 1
    return abs(result - target) < Fraction(10) ** last_place / 2
