"""An identity whose two sides were worked out separately, and how it is written up."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from stepreg.algebra.decimals import decimal
from stepreg.algebra.real import Real
from stepreg.document import Block, Equation, Heading, Link, Math, Paragraph, Span, Styled
from stepreg.proofs.names import command
from stepreg.working.numbers import exact_text, helpful_exact_form, shown
from stepreg.working.steps import value_links

#: Where a fraction is too long to print, both sides are shown to this many figures.
FIGURES = 10

#: A model too large for exact arithmetic is held to this relative difference.
FLOAT_TOLERANCE = Fraction(1, 10**8)


@dataclass(frozen=True)
class Side:
    """What one side is called, its value, and the working in between."""

    name: Math
    value: Real
    working: Sequence[Math] = ()

    def equation(self) -> Equation:
        figures = 4 if helpful_exact_form(self.value) else FIGURES
        ending = value_links(self.value, shown(self.value, figures))
        working = [each for each in self.working if each.text != ending[0].right.text]
        return Equation(self.name, [*(Link("=", each) for each in working), *ending])

    def text(self) -> str:
        return exact_text(self.value) or decimal(self.value, 15)


@dataclass(frozen=True)
class Identity:
    name: str
    left: Side
    right: Side
    proof: str  #: the id of the theorem that proves it for all data
    lead: Sequence[Block] = ()  #: what to say before the two sides
    scale: Real | None = None  #: the size of its terms, if they were worked in floats

    @property
    def holds(self) -> bool:
        if self.scale is None:
            return self.left.value == self.right.value
        return abs(self.left.value - self.right.value) <= FLOAT_TOLERANCE * self.scale

    def blocks(self) -> list[Block]:
        sides = [self.left.equation(), self.right.equation()]
        if self.right.name.text == "0":
            sides.pop()
        proof: list[Span] = [" Proof for all data: ", Styled(command(self.proof), "code")]
        verdict = Paragraph([self._verdict(), *(proof if self.proof else [])])
        return [Heading(self.name, level=2), *self.lead, *sides, verdict]

    def _verdict(self) -> Styled:
        if not self.holds:
            return Styled("✗ The two sides differ: floating-point digits were lost.", "bad")
        if self.scale is not None:
            return Styled("✓ The two sides agree to within floating-point rounding.", "good")
        if not self.left.value.is_exact:
            return Styled("✓ The two sides agree in every digit carried.", "good")
        return Styled("✓ The two sides are exactly equal.", "good")

    def as_json(self) -> dict[str, Any]:
        sides = {"left": self.left.text(), "right": self.right.text()}
        return {"name": self.name, **sides, "holds": self.holds, "proof": self.proof or None}


@dataclass(frozen=True)
class Inapplicable:
    """An identity that is not about this kind of model, or whose sides are undefined."""

    name: str
    reason: str
    holds = None

    def blocks(self) -> list[Block]:
        return [Heading(self.name, level=2), Paragraph(f"This does not apply: {self.reason}.")]

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "reason": self.reason}
