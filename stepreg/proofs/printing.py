"""Print lines as a textbook does. What is printed is the very tree that is checked."""

import re
from collections.abc import Mapping
from typing import ClassVar

from stepreg.algebra.printing import (
    ATOM,
    BIG_SUM,
    POWER,
    PRODUCT,
    SUM,
    LatexPrinter,
    TextPrinter,
)
from stepreg.algebra.tree import Apply, Expr, Number, Symbol
from stepreg.document import Link, Math, Span
from stepreg.document.tex import linked
from stepreg.proofs.notation import Matrix, ones
from stepreg.proofs.proof import Statement


class LineText(TextPrinter):
    prime, inverse = "'", "⁻¹"
    templates: ClassVar[Mapping[str, str]] = {
        **TextPrinter.templates,
        "expectation": "E[{0}]",
        "variance": "Var({0})",
        "covariance": "Cov({0}, {1})",
        "normal": "N({0}, {1})",
        "trace": "tr({0})",
        "determinant": "det({0})",
    }

    def binding(self, node: Expr) -> int:
        """A product that ends in Σ is as loose as the Σ, which would swallow what follows."""
        match node:
            case Apply("*", (_, right)) if self.binding(right) == BIG_SUM:
                return BIG_SUM
            case Apply("transpose" | "inverse"):
                return POWER
            case Apply("derivative"):
                return PRODUCT
        return super().binding(node)

    def product(self, left: Expr, right: Expr) -> str:
        """Matrices touch, as in X'Xb, and so does a number before a symbol or a Σ."""
        first = self.operand(left, POWER if _top(left) == "/" else PRODUCT)
        second = self.operand(right, BIG_SUM)
        if _starts_with_matrix(right) and _leftmost(right) != ones:
            return f"{first}{' ' * first[-1].isalpha() * isinstance(self, LatexPrinter)}{second}"
        if isinstance(left, Number) and not isinstance(_leftmost(right), Number | Matrix):
            return first + second
        if right == ones or not right.names():
            return first + self.by + second
        return super().product(left, right)

    by = "·"

    def print(self, node: Expr) -> str:
        """A leading minus sign needs no brackets of its own: −2·Σx."""
        match node:
            case Apply("*", (Apply("neg", (left,)), right)):
                return self.minus + self.product(left, right)
        return super().print(node)

    def operand(self, node: Expr, at_least: int) -> str:
        is_signed = _top(node) == "*" and _top(node.operands[0]) == "neg"  # type: ignore[attr-defined]
        return self.bracket(self.print(node)) if is_signed else super().operand(node, at_least)

    def call(self, node: Apply) -> str:
        match node:
            case Apply("group", (inside,)):
                return self.bracket(self.print(inside))
            case Apply("transpose", (matrix,)):
                return self.operand(matrix, ATOM) + self.prime
            case Apply("inverse", (matrix,)):
                return self.operand(matrix, ATOM) + self.inverse
            case Apply("derivative", (function, variable)):
                return self.derivative(function, self.print(variable))
        return super().call(node)

    def derivative(self, function: Expr, variable: str) -> str:
        if isinstance(function, Symbol):
            return f"∂{self.print(function)}/∂{variable}"
        return f"∂/∂{variable} {self.operand(function, SUM + 1)}"


class LineLatex(LineText, LatexPrinter):
    prime, inverse, by = r"^{\prime}", "^{-1}", r" \cdot "
    templates: ClassVar[Mapping[str, str]] = {
        **LatexPrinter.templates,
        "expectation": r"\mathrm{{E}}\left[{0}\right]",
        "variance": r"\mathrm{{Var}}\left({0}\right)",
        "covariance": r"\mathrm{{Cov}}\left({0},\, {1}\right)",
        "normal": r"\mathrm{{N}}\left({0},\, {1}\right)",
        "trace": r"\mathrm{{tr}}\left({0}\right)",
        "determinant": r"\det\left({0}\right)",
    }

    def derivative(self, function: Expr, variable: str) -> str:
        if isinstance(function, Symbol):
            return rf"\frac{{\partial {self.print(function)}}}{{\partial {variable}}}"
        return rf"\frac{{\partial}}{{\partial {variable}}} {self.operand(function, SUM + 1)}"


def _top(node: Expr) -> str:
    return node.function if isinstance(node, Apply) else ""


def _leftmost(node: Expr) -> Expr:
    """The first thing that is printed, looking through products and powers."""
    is_open = isinstance(node, Apply) and node.function in ("*", "/", "^", "transpose", "inverse")
    return _leftmost(node.operands[0]) if is_open else node  # type: ignore[attr-defined]


def _starts_with_matrix(node: Expr) -> bool:
    first = _leftmost(node)
    if _top(first) in ("+", "-", "group"):
        return any(isinstance(part, Matrix) for part in first.walk())
    return isinstance(first, Matrix)


to_text, to_latex = LineText().print, LineLatex().print


def math(tree: Expr) -> Math:
    return Math(to_text(tree), to_latex(tree))


def stated(statement: Statement) -> Math:
    left, rest = math(statement.left), linked(Link(statement.relation, math(statement.right)))
    return Math(f"{left.text} {rest.text}", f"{left.latex} {rest.latex}")


def prose(words: str) -> list[Span]:
    """Our own sentences, in which symbols stand between dollar signs."""
    pieces = re.split(r"\$", words)
    return [Math.of(piece) if index % 2 else piece for index, piece in enumerate(pieces) if piece]
