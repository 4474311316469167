"""Solving for an unknown that occurs more than once: clear the fractions, and collect terms."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from itertools import product
from operator import add, and_, mul, sub
from typing import TypeAlias

from stepreg.algebra.tree import Apply, Expr, Number, Symbol, as_expr

#: Each term's factors, with its coefficient: 2ab − c is {(a, b): 2, (c,): -1}.
Polynomial: TypeAlias = dict[tuple[Symbol, ...], int]
ONE: Polynomial = {(): 1}


class _NotRationalError(Exception):
    """The expression has a root or a look-up in it."""


def collected(left: Expr, right: Expr, unknown: Symbol) -> Expr | None:
    """The solution of left = right, if the equation is linear once its fractions are cleared.

    >>> from stepreg.algebra.printing import to_plain
    >>> odds, p = Symbol("odds"), Symbol("p")
    >>> to_plain(collected(odds, p / (1 - p), p))
    'odds / (odds + 1)'
    """
    try:
        zero, _ = _as_fraction(left - right)
    except _NotRationalError:
        return None
    zero = _divided(zero, _common(zero))
    if max((term.count(unknown) for term in zero), default=0) != 1:
        return None
    bottom = _divided({term: c for term, c in zero.items() if unknown in term}, Counter([unknown]))
    top = {term: -c for term, c in zero.items() if unknown not in term}
    balance = sum(top.values()) + sum(bottom.values())
    if (balance or top.get(min(top, key=len, default=()), 0)) < 0:
        top, bottom = _times(top, {(): -1}), _times(bottom, {(): -1})
    return _as_tree(top) if bottom == ONE else _as_tree(top) / _as_tree(bottom)


def _as_fraction(tree: Expr) -> tuple[Polynomial, Polynomial]:
    match tree:
        case Symbol():
            return {(tree,): 1}, ONE
        case Number(digits):
            return {(): int(digits)}, ONE
        case Apply("^", (base, Number("2"))):
            return _as_fraction(base * base)
        case Apply("+" | "-" | "*" | "/" as sign, (left, right)):
            (a, b), (c, d) = _as_fraction(left), _as_fraction(right)
            if sign in "*/":
                return (_times(a, c), _times(b, d)) if sign == "*" else (_times(a, d), _times(b, c))
            c = _times(c, {(): -1}) if sign == "-" else c
            return _plus(_times(a, d), _times(c, b)), _times(b, d)
    raise _NotRationalError


def _plus(first: Polynomial, second: Polynomial) -> Polynomial:
    totals = {term: first.get(term, 0) + second.get(term, 0) for term in first | second}
    return {term: c for term, c in totals.items() if c}


def _times(first: Polynomial, second: Polynomial) -> Polynomial:
    terms = (
        {tuple(sorted(a + b, key=lambda symbol: symbol.name)): first[a] * second[b]}
        for a, b in product(first, second)
    )
    return reduce(_plus, terms, {})


def _common(polynomial: Polynomial) -> Counter[Symbol]:
    return reduce(and_, map(Counter, polynomial or ONE))


def _divided(polynomial: Polynomial, factors: Counter[Symbol]) -> Polynomial:
    return {tuple((Counter(term) - factors).elements()): c for term, c in polynomial.items()}


def _as_tree(polynomial: Polynomial) -> Expr:
    """Common factors outside a bracket, and inside it the positive terms first."""
    if len(polynomial) > 1 and (common := _common(polynomial)):
        return _term(tuple(common.elements()), 1) * _as_tree(_divided(polynomial, common))
    terms = sorted(polynomial.items(), key=lambda item: (item[1] < 0, -len(item[0])))
    (first, c), *rest = terms or [((), 0)]
    tree = _term(first, c) if c >= 0 else -_term(first, -c)
    for term, c in rest:
        tree = (add if c > 0 else sub)(tree, _term(term, abs(c)))
    return tree


def _term(factors: tuple[Symbol, ...], coefficient: int) -> Expr:
    powers = [base if power == 1 else base**power for base, power in Counter(factors).items()]
    return reduce(mul, powers if powers and coefficient == 1 else [as_expr(coefficient), *powers])
