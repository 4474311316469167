"""Which ways of working would give an answer, and how many of their students would."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from stepreg.algebra.functions import Value
from stepreg.marking.network import Network
from stepreg.marking.reading import Reading
from stepreg.marking.replay import Replay
from stepreg.marking.verdicts import Cause

#: An explanation is dropped when another is this many times as likely.
OUTWEIGHED = 5


class Evidence:
    """Four classes of students, who all start from the typed answers. Each works only if asked."""

    def __init__(self, network: Network, typed: Mapping[str, Reading]) -> None:
        self.network, self.typed = network, typed

    @cached_property
    def careful(self) -> Replay:
        return Replay(self.network, self.typed, students=96)

    @cached_property
    def rough(self) -> Replay:
        return Replay(self.network, self.typed, students=768, rounds=True)

    @cached_property
    def careful_mistaken(self) -> Replay:
        return Replay(self.network, self.typed, students=32, errs=True)

    @cached_property
    def rough_mistaken(self) -> Replay:
        return Replay(self.network, self.typed, students=64, rounds=True, errs=True)

    def usual_values(self, name: str) -> list[tuple[Cause, float]]:
        """What each mistake gives by the usual routes, nearest first, if it has any effect."""
        right, *wrong = self.careful_mistaken[name][:, 0].tolist()
        values = zip(self.careful_mistaken.causes, wrong, strict=True)
        found = [
            (cause, value) for cause, value in values if abs(value - right) > 1e-9 * abs(right)
        ]
        distances = self.network.distances(name)
        return sorted(found, key=lambda pair: distances.get(pair[0].step, len(distances)))

    def shares(self, replay: Replay, name: str, hits: Value, effect: Value) -> dict[Cause, float]:
        """Of the students who make each mistake, the share that hit the answer because of it.

        A mistake counts only where it moves the value by more than `effect`.
        """
        values = replay[name]
        with np.errstate(invalid="ignore"):
            shares = (hits & ~(abs(values - values[0]) <= effect))[1:].mean(axis=1)
        found: dict[Cause, float] = {}
        for row in np.flatnonzero(shares):
            found[replay.causes[row]] = max(shares[row], found.get(replay.causes[row], 0))
        return found

    def nearest_first(self, name: str, shares: Mapping[Cause, float]) -> tuple[Cause, ...]:
        """The likely causes, each id once."""
        distances, best = self.network.distances(name), max(shares.values(), default=0)
        likely = [cause for cause, share in shares.items() if share * OUTWEIGHED >= best]
        likely.sort(key=lambda cause: (distances.get(cause.step, len(distances)), -shares[cause]))
        by_id: dict[str, Cause] = {}
        for cause in likely:
            by_id.setdefault(cause.id, cause)
        return tuple(by_id.values())
