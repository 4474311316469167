"""A proof is data: assumptions, then chains of lines, each line with its reason."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from stepreg.algebra.tree import Expr
from stepreg.proofs.notation import ONE


@dataclass(frozen=True)
class Statement:
    left: Expr
    relation: str
    right: Expr

    @property
    def gap(self) -> Expr:
        """The larger side minus the smaller."""
        return self.right - self.left if self.relation in "<≤" else self.left - self.right


@dataclass(frozen=True)
class Definition:
    """What a symbol stands for."""

    statements: tuple[Statement]


@dataclass(frozen=True)
class Assumption:
    """A condition in words, and the statements that the checker takes from it."""

    words: str
    statements: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Step:
    """A line that equals the one before, by algebra, once what it uses has been substituted."""

    line: Expr
    reason: str = ""
    uses: tuple[Fact, ...] = ()
    relation: str = "="


@dataclass(frozen=True, kw_only=True)
class Bound(Step):
    """A line that differs from the one before by `gap`, whose sign is plain to see."""

    gap: Expr


@dataclass(frozen=True, kw_only=True)
class Rearranged(Step):
    """An earlier result, with terms moved across and both sides divided by `divisor`."""

    source: Chain | Theorem
    divisor: Expr = ONE


@dataclass(frozen=True)
class Cited(Step):
    """A line that rests on something outside the checker."""


@dataclass(frozen=True, eq=False)
class Chain:
    """Lines that lead from `start` to the last, after a sentence that says where they are going."""

    words: str
    start: Expr
    steps: tuple[Step, ...]

    @property
    def links(self) -> list[tuple[Expr, Step]]:
        """Each step, after the line that it starts from."""
        lines = [self.start, *(step.line for step in self.steps)]
        return list(zip(lines, self.steps, strict=False))

    @property
    def statements(self) -> tuple[Statement]:
        """What the chain establishes."""
        relation = next((step.relation for step in self.steps if step.relation != "="), "=")
        return (Statement(self.start, relation, self.steps[-1].line),)


@dataclass(frozen=True, eq=False)
class Theorem:
    """In `idea`, `meaning` and all other prose, symbols go between dollar signs."""

    key: str
    idea: str
    assumptions: Sequence[Assumption]
    statements: Sequence[Statement]
    chains: Sequence[Chain]
    meaning: str

    @property
    def steps(self) -> list[Step]:
        return [step for chain in self.chains for step in chain.steps]

    @property
    def facts(self) -> list[Fact]:
        """All that the steps use, each once."""
        return list(dict.fromkeys(fact for step in self.steps for fact in facts_of(step)))

    @property
    def cited(self) -> list[Theorem]:
        return [fact for fact in self.facts if isinstance(fact, Theorem)]

    @property
    def definitions(self) -> list[Definition]:
        return [fact for fact in self.facts if isinstance(fact, Definition)]

    @property
    def foundations(self) -> list[Theorem]:
        """Every theorem that this one rests on, however far back."""
        earlier = (each for cited in self.cited for each in (cited, *cited.foundations))
        return list(dict.fromkeys(earlier))


Fact: TypeAlias = Definition | Assumption | Chain | Theorem


def facts_of(step: Step) -> Iterator[Fact]:
    if isinstance(step, Rearranged):
        yield step.source
    yield from step.uses
