"""What students get who start from the same typed answers, by right methods and wrong ones."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from stepreg.marking.network import Network
from stepreg.marking.reading import Reading
from stepreg.marking.replay import Replay
from stepreg.marking.verdicts import Cause

MANY_STEPS = 5


class Evidence:
    """Four classes of students. Each does its working only if it is asked."""

    def __init__(self, network: Network, typed: Mapping[str, Reading]) -> None:
        self.network, self.typed = network, typed
        # With the steps typed there is less to guess, so smaller classes will do.
        self._size = 64 if len(typed) < MANY_STEPS else 20

    @cached_property
    def careful(self) -> Replay:
        return Replay(self.network, self.typed, 96)

    @cached_property
    def rough(self) -> Replay:
        return Replay(self.network, self.typed, 12 * self._size, rounds=True)

    @cached_property
    def careful_mistaken(self) -> Replay:
        return Replay(self.network, self.typed, self._size, errs=True)

    @cached_property
    def rough_mistaken(self) -> Replay:
        return Replay(self.network, self.typed, 2 * self._size, rounds=True, errs=True)

    def usual_values(self, name: str) -> list[tuple[Cause, float]]:
        """What each mistake gives by the usual routes, nearest first, if it has any effect."""
        right, *wrong = self.careful_mistaken[name][:, 0].tolist()
        values = zip(self.careful_mistaken.causes, wrong, strict=True)
        found = [
            (cause, value) for cause, value in values if abs(value - right) > 1e-9 * abs(right)
        ]
        distances = self.network.distances(name)
        return sorted(found, key=lambda pair: distances.get(pair[0].step, len(distances)))
