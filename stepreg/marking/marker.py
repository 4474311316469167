"""The three stages together: read each answer, judge it, and word the feedback."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from stepreg.algebra.tree import Expr, Number
from stepreg.errors import InputError
from stepreg.formulas import Sheet
from stepreg.marking.bands import Band, bands, confusable
from stepreg.marking.bounds import judge_bounds
from stepreg.marking.equivalence import judge_formula, value_on, with_graph_names
from stepreg.marking.judging import Judge
from stepreg.marking.paper import Paper
from stepreg.marking.problem import Problem
from stepreg.marking.reading import Bounds, Reading, read_answer, read_number
from stepreg.marking.targets import Target
from stepreg.marking.verdicts import UNJUDGED, Finding, Mark
from stepreg.marking.wording import Wording


class Marker:
    """Marks answers to the parts of one problem. Strict marking is for when marks are at stake.

    >>> from stepreg.algebra.tree import Symbol
    >>> from stepreg.formulas import Setting, graph_for
    >>> sheet = Sheet(graph_for(Setting()), {"sxy": 21.5, "sxx": 17.5, "syy": 30.8})
    >>> Marker(sheet, {"slope": Target(Symbol("b1"))}).mark({"slope": "0.698"})["slope"].mistakes
    ('slope-x-on-y',)
    """

    def __init__(self, sheet: Sheet, targets: Mapping[str, Target], is_strict: bool = True) -> None:
        self.problem = Problem(sheet, targets, is_strict)

    def key(self, part: str) -> float:
        """The right value; NaN if it is undefined."""
        return self.problem.key(self.problem.quantities[part]).value

    def mark(self, answers: Mapping[str, object]) -> dict[str, Mark]:
        """A mark for every part. One that has no answer is blank."""
        read = {part: self._read(part, answers.get(part)) for part in self.problem.targets}
        findings = {part: each for part, each in read.items() if isinstance(each, Finding)}
        numbers = {part: each for part, each in read.items() if not isinstance(each, Finding)}
        findings |= self._judged(numbers)
        return self._worded({part: findings[part] for part in read})

    def wrong_values(self, part: str) -> list[tuple[str, float]]:
        """What each known mistake gives by the usual routes, nearest first."""
        values = self.problem.evidence.usual_values(self.problem.quantities[part])
        return [(cause.id, value) for cause, value in values if math.isfinite(value)]

    def confusable(self, part: str) -> list[str]:
        """The mistakes in this very step that give something too near the key to be told from it.

        One that is often harmless, such as dropping the sign of a positive r, is not listed.
        """
        return confusable(self.problem, part)

    def bands(self, part: str) -> list[Band]:
        """The marking of one part as a list of intervals, of which the first that fits applies."""
        return bands(self.problem, part, lambda typed: self.mark({part: typed})[part])

    def _read(self, part: str, typed: object) -> Reading | Bounds | Finding:
        """Whatever is not a number is judged here and now."""
        target = self.problem.targets[part]
        try:
            answer = read_number(typed) if self.problem.is_strict else read_answer(typed)
            if isinstance(answer, Expr):
                return self._formula(target, with_graph_names(answer, self.problem.sheet.graph))
        except InputError as error:
            # Feedback is one paragraph, so the lines that point at the place are left out.
            return Finding("unreadable", str(error).partition("\n")[0])
        if isinstance(answer, Reading) and answer.is_percentage and target.percent:
            return replace(answer, value=100 * answer.value, unit=100 * answer.unit)
        return answer or Finding("blank")

    def _formula(self, target: Target, formula: Expr) -> Finding:
        """A formula may have some of this problem's numbers in it, as in `sse / 4`."""
        sheet = self.problem.sheet
        finding = judge_formula(sheet.graph.setting, target, formula)
        has_numbers = any(isinstance(node, Number) for node in formula.walk())
        if finding.verdict == "wrong" and has_numbers:
            typed, right = value_on(sheet, formula), value_on(sheet, target.tree)
            if np.allclose(typed, right, rtol=1e-3, atol=0):
                return Finding("right", "here")
        return finding

    @np.errstate(all="ignore")  # wrong answers lead to roots of negatives, and to overflows
    def _judged(self, answers: Mapping[str, Reading | Bounds]) -> dict[str, Finding]:
        """Right answers are picked out first, since that takes no replaying."""
        paper, found = Paper(self.problem, answers), {}
        for part, answer in answers.items():
            if isinstance(answer, Reading) and (right := Judge(paper, part, answer).right()):
                found[part] = paper.note(part, right)
        for part in sorted((p for p in answers if p not in found), key=self.problem.place):
            answer = answers[part]
            if isinstance(answer, Bounds):
                found[part] = paper.note(part, judge_bounds(paper, part, answer))
            else:
                found[part] = paper.note(part, Judge(paper, part, answer).finding())
        return found

    def _worded(self, findings: Mapping[str, Finding]) -> dict[str, Mark]:
        problem, sheet = self.problem, self.problem.sheet
        given = {problem.quantities[p]: f for p, f in findings.items() if f.verdict not in UNJUDGED}
        plan = {name: route for name, route in sheet.plan.items() if name not in sheet.known}
        wording = Wording(sheet.graph, plan, given, problem.is_strict)
        return {
            part: wording.mark(part, problem.quantities[part], problem.targets[part], finding)
            for part, finding in findings.items()
        }
