"""Backward, forward and stepwise selection: one term at a time, while the model gets better."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from functools import cached_property

from stepreg.analysis.candidates import Candidates, Outcome
from stepreg.analysis.criteria import SPELLINGS, Scores, scores
from stepreg.analysis.neighbours import Subset
from stepreg.errors import InputError, did_you_mean, one_of
from stepreg.formulas import Question, fit, nested
from stepreg.model import Model

DIRECTIONS = ("backward", "forward", "stepwise")
CRITERIA = ("aic", "bic", "adj_r_squared", "p")

#: A search is refused if terms × columns², the rough count of its arithmetic, is more than this.
MAX_WORK = 550**3


@dataclass
class Move:
    """One term in (+) or out (-), and the scores of the model before and after."""

    sign: str
    term: str
    before: Scores
    after: Scores

    @property
    def label(self) -> str:
        return f"{self.sign} {self.term}"

    @property
    def df(self) -> int:
        return abs(self.after.k - self.before.k)

    @property
    def f(self) -> float:
        """The partial F for this term. NaN if the term adds no column."""
        small, large = self._nested
        mse = fit.mse(large.sse, large.df_residual)
        return nested.partial_f(small.sse, large.sse, self.df, mse) if self.df else math.nan

    @cached_property
    def p(self) -> float:
        return float(nested.partial_f_p(self.f, self.df, self._nested[1].df_residual))

    @property
    def _nested(self) -> tuple[Scores, Scores]:
        return (self.before, self.after) if self.sign == "+" else (self.after, self.before)


@dataclass(frozen=True)
class Step:
    """A model, each move from it with the best first, and the move that was taken, if any."""

    terms: tuple[str, ...]
    scores: Scores
    moves: list[Move]
    taken: Move | None


@dataclass(frozen=True)
class Rule:
    """How to search. The terms in `keep` are in every model."""

    direction: str
    criterion: str
    alpha: float
    start: str
    keep: tuple[str, ...]

    def rank(self, move: Move) -> tuple[float, ...]:
        """Lower is better. A term that adds no column leaves first."""
        if not move.df:
            return (-math.inf,)
        if self.criterion != "p":
            return (move.after.cost(self.criterion),)
        sign = 1 if move.sign == "+" else -1
        return (not self.accepts(move), sign, sign * move.p, -sign * move.f)

    def accepts(self, move: Move) -> bool:
        if not move.df:
            return True
        if self.criterion == "p":
            return move.p <= self.alpha if move.sign == "+" else move.p > self.alpha
        gain = move.before.cost(self.criterion) - move.after.cost(self.criterion)
        return gain > 0 or (gain == 0 and move.sign == "-")


def rule_for(
    model: Model,
    direction: str,
    criterion: str,
    alpha: float,
    start: str | None,
    keep: Iterable[str],
) -> Rule:
    """The options as they were typed, checked."""
    direction = one_of("direction", direction, DIRECTIONS, {"both": "stepwise"})
    usual = "full" if direction == "backward" else "empty"
    start = one_of("start", start or usual, ("empty", "full"), {"null": "empty"})
    if start != usual and direction != "stepwise":
        raise InputError(f'Only direction="stepwise" can choose its start: {direction} is {usual}.')
    alpha = float(Question.of(alpha=alpha).alpha)
    criterion = one_of("criterion", criterion, CRITERIA, SPELLINGS)
    return Rule(direction, criterion, alpha, start, _kept(model, keep))


def search(candidates: Candidates, rule: Rule, show: Callable[[float], None]) -> list[Step]:
    """Every step of the search. The last takes no move, and its model is the one chosen."""
    subset = Subset(candidates, _start(candidates, rule))
    steps: list[Step] = []
    visited = set()  # tests could go round in a circle
    while True:
        visited.add(frozenset(subset.terms))
        steps.append(_step(subset, rule, visited))
        if not (move := steps[-1].taken):
            return steps
        subset = subset.plus(move.term) if move.sign == "+" else subset.minus(move.term)
        show(len(steps) / len(candidates.terms))


def _start(candidates: Candidates, rule: Rule) -> tuple[str, ...]:
    if len(candidates.terms) * len(candidates.root) ** 2 > MAX_WORK:
        raise InputError(
            f"A search among {len(candidates.terms)} terms with {len(candidates.root) - 1} columns "
            "would take too long. Leave some terms out of the formula."
        )
    if rule.start == "full":
        return candidates.terms
    held = set(rule.keep).union(*(candidates.margins[term] for term in rule.keep))
    return tuple(term for term in candidates.terms if term in held)


def _step(subset: Subset, rule: Rule, visited: Container[frozenset[str]]) -> Step:
    candidates = subset.candidates
    if candidates.df_residual(subset.outcome) < 1:
        raise InputError(
            f"The starting model has as many coefficients as there are rows ({candidates.n}), so "
            'it cannot be scored. Start from fewer terms, with direction="forward".'
        )
    opened = list(_open(subset, rule))
    here, *after = scores(candidates, [subset.outcome, *(outcome for _, _, outcome in opened)])
    moves = [Move(sign, term, here, to) for (sign, term, _), to in zip(opened, after, strict=True)]
    moves.sort(key=rule.rank)
    good = (move for move in moves if rule.accepts(move))
    taken = next((m for m in good if frozenset(subset.terms) ^ {m.term} not in visited), None)
    return Step(subset.terms, here, moves, taken)


def _open(subset: Subset, rule: Rule) -> Iterable[tuple[str, str, Outcome]]:
    """The moves that the rule allows. Drops come last term first, which is how ties are broken."""
    if rule.direction != "forward":
        for term, outcome in reversed(list(subset.drops())):
            if term not in rule.keep:
                yield "-", term, outcome
    if rule.direction != "backward":
        for term, outcome in subset.additions():
            if outcome.k > subset.outcome.k and subset.candidates.df_residual(outcome) > 0:
                yield "+", term, outcome


def _kept(model: Model, keep: Iterable[str]) -> tuple[str, ...]:
    terms = (keep,) if isinstance(keep, str) else tuple(keep)
    for term in terms:
        if term not in model.full_design.terms:
            advice = did_you_mean(str(term), model.full_design.terms)
            raise InputError(f"{term!r} cannot be kept: it is not a term of the formula.{advice}")
    return terms
