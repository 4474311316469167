"""Arithmetic as students type it, and claims that two expressions are equal."""

from collections.abc import Collection

from stepreg.algebra.functions import FUNCTIONS
from stepreg.algebra.tree import Apply, Expr
from stepreg.errors import InputError, did_you_mean
from stepreg.phrases import counted
from stepreg.syntax.grammar import Text, check_depth, error_at, function_name, parse

#: The functions that take more than one value.
_OPERANDS = {"t_tail": 2, "t_cutoff": 2, "f_tail": 3, "f_cutoff": 3}


def parse_arithmetic(text: str, functions: Collection[str] = ()) -> Expr:
    """The tree of an expression. `functions` names any to accept besides the usual ones.

    >>> from stepreg.algebra.printing import to_plain
    >>> to_plain(parse_arithmetic("2(3.50 − x)² ÷ √7"))
    '2 * (3.50 - x)^2 / sqrt(7)'
    """
    return _arithmetic(check_depth(parse(text, "arithmetic")), text, functions)


def parse_claim(text: str, functions: Collection[str] = ()) -> tuple[Expr, str, Expr]:
    """The two sides of a claim, and the relation between them: =, !=, <, <=, > or >=.

    >>> parse_claim("r² ≤ 1")[1]
    '<='
    """
    claim = check_depth(parse(text, "claim"))
    assert isinstance(claim, Apply)
    left, right = (_arithmetic(side, text, functions) for side in claim.operands)
    return left, claim.function, right


def _arithmetic(node: Expr, text: str, functions: Collection[str]) -> Expr:
    """The tree with nothing in it but numbers, names, operators and known functions."""
    if isinstance(node, Text):
        raise error_at(text, text.find(node.words), "Words in quotation marks are not a number.")
    if not isinstance(node, Apply):
        return node
    operands = tuple(_arithmetic(operand, text, functions) for operand in node.operands)
    if function_name(node):
        return Apply(_called(node, text, functions), operands)
    if node.function == "touch":
        return Apply("*", operands)
    if node.function not in FUNCTIONS:
        raise error_at(text, text.find(node.function), f"{node.function!r} is not expected here.")
    return Apply(node.function, operands)


def _called(call: Apply, text: str, functions: Collection[str]) -> str:
    typed, name = call.function[:-2], function_name(call) or ""
    if typed in functions or name in functions:
        return typed if typed in functions else name
    if name not in FUNCTIONS:
        advice = did_you_mean(typed, [*FUNCTIONS, "sum", *functions])
        advice = advice or f" To multiply, write {typed}*(…)."
        raise error_at(text, text.find(f"{typed}("), f"There is no function {typed}.{advice}")
    wanted = _OPERANDS.get(name, 1)
    if len(call.operands) != wanted:
        raise InputError(
            f"{typed}(…) takes {counted(wanted, 'value')}, not {len(call.operands)}. "
            "Write decimals with a point, and no commas inside numbers."
        )
    return name
