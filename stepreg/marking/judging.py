"""The second stage: the verdict on a number. The order is set out in docs/checking.md.

A band of worst-case rounding errors would accept nearly anything. So an answer that is not close
is compared with what many replayed students get, and the likelier explanation wins.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from stepreg.algebra.functions import Value
from stepreg.marking.comparison import HALF, Comparison
from stepreg.marking.paper import Paper
from stepreg.marking.reading import Reading
from stepreg.marking.replay import Replay
from stepreg.marking.verdicts import Cause, Finding
from stepreg.marking.weighing import OUTWEIGHED, Scales

#: Errors, as shares of a value's size. The first is allowed for rounding.
ALLOWANCE, CLEARLY_OFF, WELL_OFF = 0.01, 0.02, 0.05
#: Within the allowance, a mistake needs this weight, and this many times the weight of rounding.
CLOSE, BENEFIT = 10, 5

ROUNDED_EARLY = "rounded-early"


class Judge:
    def __init__(self, paper: Paper, part: str, reading: Reading) -> None:
        self.paper, self.reading, self.value = paper, reading, reading.value
        self.is_strict = paper.problem.is_strict
        self.name = paper.problem.quantities[part]
        self.key = paper.problem.key(self.name)
        precision = paper.problem.targets[part].precision
        self.typed = Comparison(reading, self.key, precision, self.is_strict)

    def right(self) -> Finding | None:
        """The right value at the digits typed, or at those asked for if they are more."""
        if math.isnan(self.key.value) or math.isnan(self.value):
            is_right = math.isnan(self.key.value) and math.isnan(self.value)
            return Finding("right") if is_right else None
        if self.typed.is_exact:
            return Finding("right")
        if self.typed.error > self.typed.slack:
            return None
        reason = "zero" if self.key.is_probability and self.value == 0 else ""
        return self._unless_rivalled(Finding("right", reason, figures=self.typed.figures_confirmed))

    def finding(self) -> Finding:
        """The verdict on an answer that is not right. The first test that it passes decides."""
        if math.isnan(self.key.value) or math.isnan(self.value):
            return Finding("wrong", "undefined" if math.isnan(self.key.value) else "defined")
        if self.key.is_probability and self.value == 0 and self.reading.unit > 0.01:
            return Finding("wrong", "zero")
        return (
            self._from_earlier_answers()
            or self._too_few_digits()
            or self._close()
            or self._further_off()
            or self._wrong()
        )

    def _from_earlier_answers(self) -> Finding | None:
        careful = self.paper.evidence.careful
        finding = self._right_method(
            careful, np.flatnonzero(self._gap(careful) <= self.typed.slack)
        )
        if finding and finding.verdict == "rounding" and not self.is_strict:
            coarse = tuple(filter(self._is_coarse, finding.sources))
            if coarse and self.typed.is_off_by(CLEARLY_OFF):
                return self._rounded_early(coarse)
        return finding

    def _too_few_digits(self) -> Finding | None:
        if not self.typed.is_short:
            return None
        for cause, value in self.paper.evidence.usual_values(self.name):
            if cause.step == self.name and math.isclose(value, self.value):
                return self._mistake((cause,))
        following = self.paper.evidence.careful[self.name][0, 0]
        half = HALF * self.reading.unit
        follows = (self.reading.figures or 0) > 1 and abs(following - self.value) <= half
        return Finding("imprecise", "digits") if follows or self.typed.error <= half else None

    def _close(self) -> Finding | None:
        """The allowance must not swallow a mistake, nor a mistake be blamed for honest rounding."""
        close = self._within_allowance()
        if not close or not (mistakes := self._scales.exact_mistakes):
            return close
        causes = self._scales.nearest_first(mistakes)
        if max(mistakes.values()) > max(BENEFIT * self._scales.rounding, CLOSE):
            return self._mistake(causes)
        rivals = tuple(
            cause for cause in self._apart_from_rounding(causes) if cause.step == self.name
        )
        return replace(close, causes=rivals) if close.verdict == "rounding" else close

    def _within_allowance(self) -> Finding | None:
        if not self.typed.is_off_by(ALLOWANCE) or (self.is_strict and self.typed.is_right_as_asked):
            return Finding("rounding")
        careful = self.paper.evidence.careful
        allowed = ALLOWANCE * self.key.size(careful[self.name]) + self.typed.slack
        finding = self._right_method(careful, np.flatnonzero(self._gap(careful) <= allowed))
        if finding and finding.verdict == "rounding" and self.typed.is_off_by(CLEARLY_OFF):
            return finding if finding.reason == "table" else self._rounded_early(finding.sources)
        return finding

    def _further_off(self) -> Finding | None:
        """The explanation with most weight, if it has more than chance would give it."""
        scales = self._scales
        mistakes = scales.exact_mistakes
        if max(mistakes.values(), default=0) <= max(scales.rounding, CLOSE):
            mistakes = scales.near_mistakes(CLEARLY_OFF * self.key.size(self.key.value))
        heaviest = max(mistakes.values(), default=0)
        if heaviest > max(scales.rounding, 1):
            return self._mistake(scales.nearest_first(mistakes))
        if scales.rounding <= 1 or (self.is_strict and self.value == 0):
            return None
        finding = self._right_method(self.paper.evidence.rough, scales.nearest_rounders())
        if finding and finding.verdict != "rounding":
            return finding
        rivals = self._apart_from_rounding(scales.nearest_first(mistakes))
        if rivals and heaviest > max(scales.rounding / OUTWEIGHED, 1):
            return Finding("imprecise", "rivalled", rivals)
        return self._rounded_early(())

    def _wrong(self) -> Finding:
        if not self.key.limits.holds(self.value):
            return Finding("wrong", "impossible")
        return Finding("wrong", "" if self.typed.is_off_by(WELL_OFF) else "near")

    def _right_method(self, replay: Replay, students: Value) -> Finding | None:
        """The kindest account of an answer that these students got by right methods."""
        traces = [replay.trace(self.name, int(each)) for each in students[:6]]
        if not traces:
            return None
        sources, used_table = min(traces, key=lambda t: (bool(self.paper.faulty(t[0])), t[1]))
        if faulty := self.paper.faulty(sources):
            if self.is_strict and any(map(self.paper.is_degenerate, faulty)):
                return Finding("wrong", "degenerate", sources=faulty)
            return Finding("follows", sources=faulty)
        rounded = tuple(name for name in sources if self.paper.findings[name] != Finding("right"))
        reason = "table" if used_table else "far" if self.typed.is_off_by(WELL_OFF) else ""
        return Finding("rounding", reason, sources=rounded)

    def _mistake(self, causes: tuple[Cause, ...]) -> Finding:
        """A mistake that an earlier answer has already been charged for is not charged again."""
        if not (causes := self._apart_from_rounding(causes)):
            return self._rounded_early(())
        for name, earlier in self.paper.findings.items():
            is_charged = earlier.verdict == "mistake" and causes[0] in earlier.causes
            if is_charged and name in self._earlier:
                return Finding("follows", sources=(name,))
        is_exact = causes[0] in self._scales.exact_mistakes
        return Finding("mistake", "" if is_exact else "near", causes)

    def _rounded_early(self, sources: tuple[str, ...]) -> Finding:
        return Finding("imprecise", "early", (Cause(ROUNDED_EARLY, self.name),), sources)

    def _apart_from_rounding(self, causes: tuple[Cause, ...]) -> tuple[Cause, ...]:
        return tuple(cause for cause in causes if cause.id != ROUNDED_EARLY)

    def _unless_rivalled(self, right: Finding) -> Finding:
        """Where no marks are at stake, say if a mistake would give the very same digits."""
        if self.is_strict:
            return right
        size, is_short = self.key.size(self.key.value), (self.reading.figures or 3) < 3
        rivals = {
            cause: abs(value - self.key.value)
            for cause, value in self.paper.problem.evidence.usual_values(self.name)
            if abs(value - self.value) <= self.typed.slack and cause.id != ROUNDED_EARLY
        }
        clear = tuple(cause for cause, error in rivals.items() if error > CLEARLY_OFF * size)
        if clear and is_short and not self.key.is_probability:
            return Finding("imprecise", "rivalled", clear)
        here = (c for c, error in rivals.items() if c.step == self.name and error > size / 1000)
        return replace(right, causes=tuple(here))

    def _gap(self, replay: Replay) -> Value:
        return abs(replay[self.name] - self.value)

    def _is_coarse(self, name: str) -> bool:
        return (self.paper.typed[name].figures or 3) < 3

    @cached_property
    def _earlier(self) -> set[str]:
        return self.paper.problem.network.distances(self.name).keys() - {self.name}

    @cached_property
    def _scales(self) -> Scales:
        return Scales(self.paper.evidence, self.key, self.value, self.typed.slack_for_mistakes)
