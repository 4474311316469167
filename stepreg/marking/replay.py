"""Work a problem again, as many different students would, all at once.

Each student has their own routes and their own habits of rounding. Values are arrays with one
column a student. Row 0 is the right method, and each further row has one mistake in it.
"""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Mapping

import numpy as np

from stepreg.algebra.functions import Value
from stepreg.formulas import Route
from stepreg.marking.calculator import calculate, keep_digits
from stepreg.marking.network import Network, Step
from stepreg.marking.reading import Reading
from stepreg.marking.students import dice, rounding, routes_taken
from stepreg.marking.verdicts import Cause


class Replay:
    """The first student takes the usual routes, and works from every answer just as typed."""

    def __init__(
        self,
        network: Network,
        typed: Mapping[str, Reading],
        students: int,
        rounds: bool = False,
        errs: bool = False,
    ) -> None:
        self.network, self.typed, self.students, self.rounds = network, typed, students, rounds
        wrong = [(name, route) for name, step in network.steps.items() for route in step.wrong]
        self.causes = [Cause(route.label, name) for name, route in wrong] if errs else []
        self._found: dict[str, Value] = {}
        self._carried: dict[str, Value] = {}
        self._choices: dict[str, Value] = {}
        self._copied: dict[str, Value] = {}
        self._next_row = 1
        self._steps = iter(network.steps.items())

    def __getitem__(self, name: str) -> Value:
        """What each student finds for a quantity, before rounding it."""
        self._work_as_far_as(name)
        return np.broadcast_to(self._found[name], (len(self.causes) + 1, self.students))

    def trace(self, name: str, student: int) -> tuple[list[str], bool]:
        """The typed answers that one student's value rests on, and whether a table was read."""
        self._work_as_far_as(name)
        sources, used_table, queue = [], False, [name]
        for later in queue:
            if later != name and later in self._copied and self._copied[later][student]:
                sources.append(later)
            elif later in self._choices:
                route = self.network.steps[later].routes[self._choices[later][student]]
                used_table |= route.label == "table"
                queue.extend(earlier for earlier in route.inputs if earlier not in queue)
        return sources, used_table

    @np.errstate(all="ignore")
    def _work_as_far_as(self, name: str) -> None:
        while name not in self._found:
            self._work(*next(self._steps))

    def _work(self, name: str, step: Step) -> None:
        found = self._by_right_routes(name, step) if step.routes else self.network.true(name)
        if self.causes and step.wrong:
            found = self._with_mistakes(name, step, found)
        self._found[name] = found
        carried = self._rounded(name, step, found) if self.rounds else found
        self._carried[name] = self._as_typed(name, carried) if name in self.typed else carried

    def _by_right_routes(self, name: str, step: Step) -> Value:
        labels = tuple(route.label for route in step.routes)
        choices = self._choices[name] = routes_taken(name, labels, self.students)
        found = None
        for number, route in enumerate(step.routes):
            by_machine = self.network.is_by_machine(route)
            value = self.network.true(name) if by_machine else calculate(route.tree, self._carried)
            found = value if found is None else np.where(choices == number, value, found)
        return found

    def _with_mistakes(self, name: str, step: Step, right: Value) -> Value:
        shape = (len(self.causes) + 1, self.students)
        found = np.full(shape, right)
        for route in step.wrong:
            value = calculate(route.tree, self._inputs(route, {name: right}))
            found[self._next_row] = value[0] if np.ndim(value) == 2 else value
            self._next_row += 1
        return found

    def _inputs(self, wrong: Route, own: Mapping[str, Value]) -> dict[str, Value]:
        """A wrong formula works from row 0, and from right values that are not yet reached."""
        reached = {} if self.network.is_by_machine(wrong) else ChainMap(dict(own), self._carried)
        values = {n: reached[n] if n in reached else self.network.true(n) for n in wrong.inputs}
        return {n: v[..., :1, :] if np.ndim(v) > 1 else v for n, v in values.items()}

    def _rounded(self, name: str, step: Step, value: Value) -> Value:
        """Counts and data are never rounded, nor is a short number that the problem gives."""
        if self.network.is_column(name):
            is_kept = not step.routes or bool(self.causes)  # every row of every mistake is too slow
        elif step.routes:
            is_kept = self.network.is_count(name)
        else:
            is_kept = float(f"{self.network.true(name):.8g}") == self.network.true(name)
        return value if is_kept else keep_digits(value, *rounding(name, self.students))

    def _as_typed(self, name: str, own: Value) -> Value:
        """Most carry on from the typed answer. Some kept more digits, and a few never used it."""
        reading, style = self.typed[name], dice("style", self.students)
        if self.causes and math.isclose(reading.value, self.network.true(name)):
            return np.float64(reading.value)  # the very key hides no mistake, and no more digits
        may_keep = (style > 0.4) & (dice(f"more {name}", self.students) < 4 * (style - 0.4))
        is_count = self.network.is_count(name)  # 20 degrees of freedom are not 21, rounded
        agrees = abs(own - reading.value) <= (0 if is_count else reading.unit * 0.5001)
        keeps = np.atleast_2d((may_keep & agrees) | ((style > 0.92) & (not self.causes)))
        self._copied[name] = ~keeps[0]
        hidden = min(reading.unit, 0.02 * abs(reading.value))  # 80 seldom stands for 76
        unseen = may_keep * (dice(f"unseen {name}", self.students) - 0.5) * hidden
        is_blurred = self.rounds and not is_count
        return np.where(keeps, own, reading.value + unseen * is_blurred)
