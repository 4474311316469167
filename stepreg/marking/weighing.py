"""Which explanation of an answer is likelier: rounding, a known mistake, or neither.

With enough ways of rounding and enough mistakes, something lands near almost any number. So each
explanation is given a weight: how thickly its students' results lie round the answer, times how
common it is taken to be. A weight of 1 is what an arbitrary wrong number gets by chance.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from stepreg.algebra.functions import Value
from stepreg.marking.evidence import Evidence
from stepreg.marking.key import Key
from stepreg.marking.mistakes.slips import SIGN, slips
from stepreg.marking.replay import Replay
from stepreg.marking.verdicts import Cause

#: How common each explanation is taken to be. A mistake counts for less with each step back.
ROUNDING, MISTAKE, SLIP, STEP_BACK, LEAST = 1.0, 0.2, 0.03, 0.5, 0.02
#: How far beyond the digits typed to look, as a share of the answer, and how many results to
#: discount there. No replay rounds at just the student's places, so near misses count too.
EXACTLY = ((0, 0),)
UNROUNDED = ((0.001, 0), (0.003, 0), (0.01, 0))
ROUNDED = ((0, 0), (0.003, 1), (0.01, 2), (0.03, 6))
#: The same for right methods, as a share of the answer's error.
OF_THE_ERROR = ((0, 0), (0.03, 2), (0.15, 4), (0.4, 12))
#: A mistake is not mentioned when another has this many times its weight.
OUTWEIGHED = 20

Windows = Sequence[tuple[float, int]]


class Scales:
    """`slack` is half the place of the answer's last digit."""

    def __init__(self, evidence: Evidence, key: Key, value: float, slack: float) -> None:
        self.evidence, self.key, self.value, self.slack = evidence, key, value, slack
        self._following = evidence.careful[key.name][0, 0]
        self._distances = evidence.network.distances(key.name)

    @cached_property
    def rounding(self) -> float:
        """The windows grow with the error, so they never take in those who did not round."""
        error = np.fmin.reduce(self._gaps(self.evidence.careful), axis=None)
        windows = [(max(share * error - self.slack, 0), less) for share, less in OF_THE_ERROR]
        return ROUNDING * float(self._thickness(self._gaps(self.evidence.rough), windows)[0])

    def nearest_rounders(self) -> Value:
        """The students with a right method and rounded working who came nearest."""
        return np.argsort(self._gaps(self.evidence.rough)[0], kind="stable")[:3]

    @cached_property
    def exact_mistakes(self) -> dict[Cause, float]:
        """The mistakes that give the very digits typed."""
        replay = self.evidence.careful_mistaken
        return self._mistakes(replay, EXACTLY, self.slack) | self._slips(EXACTLY)

    def near_mistakes(self, effect: float) -> dict[Cause, float]:
        """The same with rounded working too, for mistakes that move the value by `effect`."""
        weights = self._slips(self._round_answer(((0.01, 0),))) | self.exact_mistakes
        careful = self._mistakes(
            self.evidence.careful_mistaken, self._round_answer(UNROUNDED), effect
        )
        rough = self._mistakes(self.evidence.rough_mistaken, self._round_answer(ROUNDED), effect)
        for cause, weight in (*careful.items(), *rough.items()):
            weights[cause] = max(weight, weights.get(cause, 0))
        return weights

    def nearest_first(self, weights: dict[Cause, float]) -> tuple[Cause, ...]:
        """The likely causes, each id once."""
        best = max(weights.values(), default=0)
        likely = [cause for cause, weight in weights.items() if weight * OUTWEIGHED >= best]
        by_id: dict[str, Cause] = {}
        for cause in sorted(likely, key=lambda cause: (self._steps_back(cause), -weights[cause])):
            by_id.setdefault(cause.id, cause)
        if sum(cause.step == self.key.name for cause in by_id.values()) > 1:
            by_id.pop(SIGN.id, None)  # another cause says how the sign was lost
        return tuple(by_id.values())

    def _mistakes(self, replay: Replay, windows: Windows, effect: float) -> dict[Cause, float]:
        values = replay[self.key.name]
        gaps = np.where(abs(values - values[0]) <= effect, np.inf, self._gaps(replay))
        thickness = self._thickness(gaps[1:], windows)
        weights: dict[Cause, float] = {}
        for row in np.flatnonzero(thickness):
            cause = replay.causes[row]
            common = max(MISTAKE * STEP_BACK ** self._steps_back(cause), LEAST)
            weights[cause] = max(common * thickness[row], weights.get(cause, 0))
        return weights

    def _slips(self, windows: Windows) -> dict[Cause, float]:
        """A slip may be made in the right value, or in the one that follows from earlier ones."""
        values = np.array([self.key.value, self._following])
        weights = {}
        for id, factor in slips(self.key) if self.value else ():
            gap = np.fmin.reduce(abs(factor * values - self.value))
            if thickness := self._thickness(np.array([[gap]]), windows)[0]:
                weights[Cause(id, self.key.name)] = SLIP * thickness
        return weights

    def _round_answer(self, shares: Windows) -> Windows:
        return [(share * self.key.size(self.value), discount) for share, discount in shares]

    def _gaps(self, replay: Replay) -> Value:
        return abs(replay[self.key.name] - self.value)

    def _thickness(self, gaps: Value, windows: Windows) -> Value:
        """For each row, the share of its results in a window, over the window's relative width."""
        size = self.key.size(self.value) or abs(self.key.value) or 1
        thickness = np.zeros(len(gaps))
        for beyond, discount in windows:
            reach = self.slack + beyond
            inside = ((gaps <= reach).sum(axis=1) - discount) / gaps.shape[1]
            thickness = np.maximum(thickness, inside / max(reach / size, 1e-4))
        return thickness

    def _steps_back(self, cause: Cause) -> int:
        return self._distances.get(cause.step, len(self._distances))
