"""A coefficient in words that are right for its kind. They compare cases, and claim no cause."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from stepreg.algebra.real import Real
from stepreg.model.variables import Column, Part, Variable, is_factor, unwrapped
from stepreg.phrases import all_of, capitalised
from stepreg.syntax.formula import name_of
from stepreg.working.numbers import percent
from stepreg.working.subject import Subject

#: The natural logarithm of each logarithm's base.
LOG_OF_BASE = {"log": 1.0, "log10": math.log(10), "log2": math.log(2)}


def describe(subject: Subject, j: int) -> str:
    """One or two sentences on coefficient j."""
    if j == 0:
        return _intercept(subject)
    if subject.model is None:
        others = ", with the other predictors held fixed" if subject.setting.k > 1 else ""
        change = _change(subject, subject.value(f"b{j}"))
        return f"Each extra unit of {subject.term(j)} goes with {change}{others}."
    columns = subject.model.design.columns
    return _Coefficient(subject, subject.value(f"b{j}"), columns[j - 1], columns).sentence()


@dataclass(frozen=True)
class _Coefficient:
    subject: Subject
    b: Real
    column: Column
    columns: Sequence[Column]

    def sentence(self) -> str:
        groups = [part for part in self.column.parts if self._has_every_level(part)]
        effects = [part for part in self.column.parts if part not in groups]
        within = [_level(part) for part in groups]
        match effects:
            case []:
                return self._group_level(within)
            case [part] if part.level is None and self._relatives(part.variable):
                return self._piece_of_curve(part.variable)
            case [part]:
                return _sentence(within + self._at_baselines(), self._effect(part) + self._held())
            case [first, second]:
                return _sentence(within + self._at_baselines(), self._interaction(first, second))
        *rest, last = (part.variable.name for part in effects)
        return f"This is how much the interaction of {all_of(rest)} changes with {last}."

    def _effect(self, part: Part) -> str:
        variable, subject = part.variable, self.subject
        if part.level is not None:
            return _gap(subject, self.b, part)
        if variable.transform in LOG_OF_BASE:
            step = Real.of(math.log(1.01) / LOG_OF_BASE[variable.transform], is_exact=False)
            return f"a 1% rise in {_inside(variable)} goes with {_change(subject, self.b * step)}"
        return f"each extra unit of {variable.name} goes with {_change(subject, self.b)}"

    def _interaction(self, first: Part, second: Part) -> str:
        if second.level is None:
            first, second = second, first
        if first.level is None:
            effect = f"the slope of {self.subject.response} on {first.variable.name}"
        else:
            effect = (
                f"the difference in {self.subject.response} between {_level(first)} and "
                f"{_baseline(first.variable)}"
            )
        amount = f"{self.subject.number(abs(self.b))} {'higher' if self.b >= 0 else 'lower'}"
        if second.level is None:
            return f"{effect} is {amount} for each extra unit of {second.variable.name}"
        return f"{effect} is {amount} for {_level(second)} than for {_baseline(second.variable)}"

    def _group_level(self, within: list[str]) -> str:
        others = [v for v in _variables(self.columns) if v not in _variables([self.column])]
        value = f"the prediction for {self.subject.response} is {self.subject.number(self.b)}"
        return _sentence(within + _at_zero(others), value)

    def _piece_of_curve(self, variable: Variable) -> str:
        """A variable that shares its data with others, as x does with x², cannot move alone."""
        raw, relatives = variable.inputs[0], self._relatives(variable)
        names = {each.name for each in (variable, *relatives)}
        is_parabola = names == {raw, f"I({raw}^2)"} and not self._at_baselines()
        if is_parabola and len(self.column.parts) == 1:
            if variable.name == raw:
                return f"This is the slope of the curve at {raw} = 0 only. Elsewhere it differs."
            return (
                f"The curve bends {'upward' if self.b > 0 else 'downward'}: its slope changes by "
                f"{self.subject.number(2 * self.b)} for each extra unit of {raw}."
            )
        return (
            f"{variable.name} cannot change while {relatives[0].name} stays fixed, so read these "
            "coefficients together, by comparing predictions."
        )

    def _relatives(self, variable: Variable) -> list[Variable]:
        numeric = [v for v in _variables(self.columns) if v != variable and not v.levels]
        return [other for other in numeric if set(other.inputs) & set(variable.inputs)]

    def _has_every_level(self, part: Part) -> bool:
        """Whether the term has a column for the baseline too, so that nothing is a comparison."""
        siblings = [each for c in self.columns if c.term == self.column.term for each in c.parts]
        return part.level is not None and any(
            each.variable == part.variable and each.level == part.variable.baseline
            for each in siblings
        )

    def _interacting(self) -> list[Variable]:
        own = _variables([self.column])
        larger = [c for c in self.columns if all(v in _variables([c]) for v in own)]
        return [variable for variable in _variables(larger) if variable not in own]

    def _at_baselines(self) -> list[str]:
        """In an interaction, a coefficient holds only where the other variables add nothing."""
        return _at_zero(self._interacting())

    def _held(self) -> str:
        involved = _variables([self.column]) + self._interacting()
        others = [v.name for v in _variables(self.columns) if v not in involved]
        names = all_of(others) if len(others) <= 3 else "the other predictors"
        return f", with {names} held fixed" if others else ""


def _intercept(subject: Subject) -> str:
    value = f"the prediction for {subject.response} is {subject.say('b0')}"
    if subject.setting.k == 0:
        return f"With no predictors, {value} for every case: the mean."
    if subject.model is None:
        zero = subject.predictors[0] if subject.setting.k == 1 else "every predictor"
        return _sentence([f"{zero} = 0"], value)
    design = subject.model.design
    variables = _variables(design.columns)
    numeric = [design.values(variable) for variable in variables if not variable.levels]
    is_outside = any(values.min() > 0 or values.max() < 0 for values in numeric)
    caution = " The data do not reach there, so this number only anchors the fit."
    return _sentence(_at_zero(variables), value) + caution * is_outside


def _measured(subject: Subject, amount: Real) -> tuple[str, str]:
    """The size of a change, and what changes. If the response is a logarithm, a percentage."""
    response = subject.model.design.response if subject.model else None
    if response and response.transform in LOG_OF_BASE and abs(amount) < 100:
        share = Real.of(abs(math.expm1(float(amount) * LOG_OF_BASE[response.transform])))
        return percent(share, 3), f"the median of {_inside(response)}"
    return subject.number(abs(amount)), f"the mean of {subject.response}"


def _change(subject: Subject, amount: Real) -> str:
    size, what = _measured(subject, amount)
    change = f"a {'rise' if amount > 0 else 'fall'} of {size}" if amount else "no change"
    return f"{change} in {what if size.endswith('%') else subject.response + ', on average'}"


def _gap(subject: Subject, amount: Real, part: Part) -> str:
    size, what = _measured(subject, amount)
    side = "higher" if amount >= 0 else "lower"
    return f"{what} is {size} {side} for {_level(part)} than for {_baseline(part.variable)}"


def _variables(columns: Sequence[Column]) -> list[Variable]:
    by_name = {part.variable.name: part.variable for column in columns for part in column.parts}
    return list(by_name.values())


def _at_zero(variables: Sequence[Variable]) -> list[str]:
    plain = {variable.name for variable in variables}
    needed = [v for v in variables if v.transform != "power" or v.inputs[0] not in plain]
    if len(needed) > 3:
        has_categories = any(variable.levels for variable in needed)
        return ["0 in every numeric predictor", "the baseline of every category"][
            : 1 + has_categories
        ]
    return [_baseline(v) if v.levels else f"{v.name} = 0" for v in needed]


def _level(part: Part) -> str:
    variable = part.variable
    if variable.transform == "condition":
        return f"cases {'with' if part.level == 'TRUE' else 'without'} {_inside(variable)}"
    return f"{variable.inputs[0] if is_factor(variable.tree) else variable.name} = {part.level}"


def _baseline(variable: Variable) -> str:
    return _level(Part(variable, variable.baseline))


def _inside(variable: Variable) -> str:
    """The x of log(x), or the x > 0 of I(x > 0)."""
    return name_of(unwrapped(variable.tree)) if variable.levels else variable.inputs[0]


def _sentence(conditions: Sequence[str], claim: str) -> str:
    text = f"for {all_of(conditions)}, {claim}" if conditions else claim
    return f"{capitalised(text)}."
