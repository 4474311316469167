"""One line of working: formula, substitution, exact value and decimal."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

from stepreg.algebra.decimals import in_full
from stepreg.algebra.functions import LOOKUPS, exactly
from stepreg.algebra.printing import to_plain
from stepreg.algebra.real import Real
from stepreg.algebra.tree import Apply, Expr, Number, Symbol
from stepreg.document import Equation, Link, Math
from stepreg.document.json_text import json_number
from stepreg.working.numbers import (
    HELPFUL_DIGITS,
    exact_text,
    figures_in,
    helpful_exact_form,
    shown,
)
from stepreg.working.subject import Subject
from stepreg.working.substitution import substituted

#: A formula with more inputs than this is too long for a line. Its value alone is printed.
MOST_INPUTS = 13

#: A total of this many rows, or fewer, is written out.
MOST_TERMS = 10

#: What the solver supplies to larger models, in matrix form.
SOLVED = {
    "leverage": Math("xᵢ'(X'X)⁻¹xᵢ", r"x_i^\top (X^\top X)^{-1} x_i"),
    "new_leverage": Math("x₀'(X'X)⁻¹x₀", r"x_0^\top (X^\top X)^{-1} x_0"),
}
SOLVED_WITH_WEIGHTS = {
    "leverage": Math("wᵢ·xᵢ'(X'WX)⁻¹xᵢ", r"w_i\,x_i^\top (X^\top W X)^{-1} x_i"),
    "new_leverage": Math("x₀'(X'WX)⁻¹x₀", r"x_0^\top (X^\top W X)^{-1} x_0"),
}


@dataclass(frozen=True)
class Step:
    """`value` is None if the quantity is undefined; `shown` is the decimal that is printed."""

    name: str
    symbol: Math
    formula: Math | None
    substitution: Expr | None
    value: Real | None
    shown: str
    terms: Expr | None = None  #: a short column total, written out as 1 + 2 + 3
    fraction_digits: int = HELPFUL_DIGITS

    def equation(self) -> Equation:
        """Symbol = formula = substitution = exact value ≈ decimal, saying nothing twice."""
        links = [Link("=", self.formula)] if self.formula else []
        if numbers := self.substitution or self.terms:
            links.append(Link("=", Math.of(numbers)))
        if self.value is not None:
            links += value_links(self.value, self.shown, self.fraction_digits)
        different = {link.right.text: link for link in reversed(links)}
        different.pop(self.symbol.text, None)
        return Equation(
            self.symbol, [link for link in links if link is different.get(link.right.text)]
        )

    def as_json(self) -> dict[str, Any]:
        numbers = self.substitution
        return {
            "name": self.name,
            "formula": self.formula.text if self.formula else self.symbol.text,
            "substitution": to_plain(numbers)
            if numbers and not numbers.functions() & LOOKUPS
            else None,
            "exact": exact_text(self.value),
            "value": json_number(self.value),
            "shown": self.shown,
        }


def value_links(value: Real, text: str, fraction_digits: int = HELPFUL_DIGITS) -> list[Link]:
    """The end of a chain: the exact value if that helps, and the decimal."""
    if text.startswith("<"):
        return [Link("<", Math.of(Number(text.removeprefix("< "))))]
    if value == Fraction(text) and (value.is_exact or figures_in(text) < HELPFUL_DIGITS):
        return [Link("=", Math.of(Number(text)))]
    exact = helpful_exact_form(value, fraction_digits)
    return [*([Link("=", Math.of(exact))] if exact else []), Link("≈", Math.of(Number(text)))]


def work(subject: Subject, name: str) -> Step:
    """The step that gives one quantity, by the route that the subject's sheet takes."""
    value, route = subject.sheet[name], subject.sheet.route(name)
    symbol, text = subject.symbol(name), subject.decimal(name)
    if route is None or len(route.inputs) > MOST_INPUTS:
        solved = SOLVED_WITH_WEIGHTS if subject.setting.weighted else SOLVED
        formula = solved.get(name) if subject.model else None
        return Step(name, symbol, formula, None, value, text, None, subject.fraction_digits)
    inputs, digits = {each: subject.sheet[each] for each in route.inputs}, subject.question.digits
    substitution = None if value is None else substituted(route.tree, inputs, text, digits)
    formula, terms = Math.of(route.tree), _terms(subject, route.tree)
    return Step(name, symbol, formula, substitution, value, text, terms, subject.fraction_digits)


def worked_expression(subject: Subject, tree: Expr, left: Math | None) -> Equation:
    """A line of working for any arithmetic on quantities, such as b1 + b3. `left` names it."""
    graph = subject.sheet.graph
    tree = tree.substitute({name: graph[name].symbol for name in tree.names() if name in graph})
    inputs = {name: subject.sheet[name] for name in tree.names()}
    return line(
        left or Math.of(tree), tree, inputs, subject.question.digits, subject.fraction_digits
    )


def line(
    left: Math,
    tree: Expr,
    inputs: Mapping[str, Real | None],
    digits: int,
    fraction_digits: int = HELPFUL_DIGITS,
) -> Equation:
    """A line of working for any formula, given its inputs."""
    value = exactly(tree, inputs)
    text = "undefined" if value is None else shown(value, digits)
    substitution = None if value is None else substituted(tree, inputs, text, digits)
    if isinstance(substitution, Number):  # as for |t|: it is only the result, rounded
        substitution = None
    return Step(
        "", left, Math.of(tree), substitution, value, text, None, fraction_digits
    ).equation()


def _terms(subject: Subject, tree: Expr) -> Expr | None:
    match tree:
        case Apply("total", (Symbol(name),)) if len(column := subject.sheet[name]) <= MOST_TERMS:
            cells = [in_full(column[i], HELPFUL_DIGITS) or "" for i in range(len(column))]
            return reduce(add, map(Number, cells)) if all(cells) else None
    return None
