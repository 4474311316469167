"""A sheet, and what is asked about it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from stepreg.algebra.tree import Expr, Symbol
from stepreg.formulas import Route, Sheet
from stepreg.marking.evidence import Evidence
from stepreg.marking.key import Key
from stepreg.marking.network import Network
from stepreg.marking.targets import Target


class Problem:
    """A part that asks for arithmetic on quantities becomes one more quantity of the sheet.

    A problem is strict when marks are at stake.
    """

    def __init__(self, sheet: Sheet, targets: Mapping[str, Target], is_strict: bool) -> None:
        self.targets, self.is_strict = targets, is_strict
        self.quantities: dict[str, str] = {}  #: the quantity that each part asks for
        self._parts: dict[str, Expr] = {}
        routes = {}
        for part, target in targets.items():
            tree = target.tree.substitute(self._parts)
            name = self.quantities[part] = tree.name if isinstance(tree, Symbol) else f"({part})"
            if not isinstance(tree, Symbol):
                routes[name] = Route(tree, part)
            if part not in sheet:
                self._parts[part] = Symbol(name)
        self.sheet = sheet.replacing(routes=routes) if routes else sheet
        self._keys: dict[str, Key] = {}

    def key(self, name: str) -> Key:
        if name not in self._keys:
            self._keys[name] = Key(self.sheet, name)
        return self._keys[name]

    @cached_property
    def network(self) -> Network:
        asked: dict[str, list[Route]] = {name: [] for name in self.quantities.values()}
        for part, target in self.targets.items():
            asked[self.quantities[part]] += [
                Route(extra[1].substitute(self._parts), extra[0]) for extra in target.mistakes
            ]
        return Network(self.sheet, asked)

    @cached_property
    def evidence(self) -> Evidence:
        """The replays that take no account of any student's earlier answers."""
        return Evidence(self.network, {})

    def place(self, part: str) -> int:
        """Where a part comes in the order of the working."""
        return list(self.network.steps).index(self.quantities[part])
