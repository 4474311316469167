"""What is known of one student's earlier answers when a later one is judged."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import cached_property

from stepreg.marking.evidence import Evidence
from stepreg.marking.problem import Problem
from stepreg.marking.reading import Reading
from stepreg.marking.verdicts import SOUND, Finding

#: An unexplained answer that is out by more than this factor earns no follow-through marks.
WILD = 10


class Paper:
    def __init__(self, problem: Problem, answers: Mapping[str, object]) -> None:
        self.problem, self.answers = problem, answers
        self.findings: dict[str, Finding] = {}  #: by quantity, as they are judged
        self.typed: dict[str, Reading] = {}
        for part, answer in answers.items():
            if isinstance(answer, Reading) and math.isfinite(answer.value):
                self.typed.setdefault(problem.quantities[part], answer)

    @cached_property
    def evidence(self) -> Evidence:
        """A lone answer has nothing to follow from, so the problem's own replays serve."""
        if self.typed and len(self.answers) > 1:
            return Evidence(self.problem.network, self.typed)
        return self.problem.evidence

    def note(self, part: str, finding: Finding) -> Finding:
        """Keep a finding for later answers. If two parts ask for one quantity, the first counts."""
        name = self.problem.quantities[part]
        if name not in self.findings or self.typed.get(name) is self.answers[part]:
            self.findings[name] = finding
        return finding

    def faulty(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if self.findings[name].verdict not in SOUND)

    def is_degenerate(self, name: str) -> bool:
        """Whether a wrong answer looks chosen to make later steps easy, and not worked out."""
        finding, value = self.findings[name], self.typed[name].value
        if value in (0, 1, -1):
            return True
        if finding.verdict != "wrong":
            return False
        right = abs(self.problem.key(name).value)
        repeats = sum(reading.value == value for reading in self.typed.values()) > 2
        is_wild = not right / WILD < abs(value) < right * WILD
        return finding.reason in ("degenerate", "impossible") or repeats or is_wild
