"""Atoms: the things that algebra cannot take apart, such as x̄, Σx²y or y'Xb.

Each is one SymPy symbol, so that a line becomes an ordinary fraction of polynomials.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

import sympy

#: A SymPy expression in atoms. It is one number, or one for each row.
Scalar: TypeAlias = Any


class CannotCheck(Exception):
    """The expression is beyond the checker, or has no meaning."""


@dataclass(frozen=True)
class Atom:
    kind: Literal["symbol", "total", "word", "trace", "expectation"]
    content: Any
    is_column: bool = False
    is_random: bool = False


_ATOMS: dict[Scalar, Atom] = {}


@cache
def symbol_for(atom: Atom) -> Scalar:
    never_negative = atom.kind == "total" and atom.content.is_nonnegative
    symbol = sympy.Dummy(nonnegative=True) if never_negative else sympy.Dummy(real=True)
    _ATOMS[symbol] = atom
    return symbol


def atom_of(symbol: Scalar) -> Atom:
    """The atom behind a symbol. Anything else counts as an atom of which nothing is known."""
    return _ATOMS.get(symbol) or Atom("symbol", symbol)


def has_column(value: Scalar) -> bool:
    return any(atom_of(symbol).is_column for symbol in value.free_symbols)


def is_random(value: Scalar) -> bool:
    return any(atom_of(symbol).is_random for symbol in value.free_symbols)


def terms(value: Scalar, varies: Callable[[Scalar], bool]) -> Iterator[tuple[Scalar, Scalar]]:
    """Multiply out, and split each term into its constant factor and the part that varies."""
    varying = [symbol for symbol in value.free_symbols if varies(symbol)]
    for term in sympy.Add.make_args(sympy.expand(value)):
        yield term.as_independent(*varying, as_Add=False) if varying else (term, sympy.S.One)


def total(summand: Scalar, n: Scalar) -> Scalar:
    """Σ over n rows: constants come out, Σ1 is n, and each other sum is an atom."""

    def summed(rest: Scalar) -> Scalar:
        return n if rest == 1 else symbol_for(Atom("total", rest, is_random=is_random(rest)))

    return sympy.Add(*(constant * summed(rest) for constant, rest in terms(summand, has_column)))


def is_zero(value: Scalar) -> bool:
    """Whether the numerator multiplies out to 0. Squaring a root may leave a fraction, so twice."""
    for _ in range(2):
        if value.has(sympy.nan, sympy.zoo):
            return False
        value = sympy.expand(value.as_numer_denom()[0])
    return value == 0
