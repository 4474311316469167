"""The options that `explain`, `check` and `solve` share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from typing import Any

from stepreg.errors import InputError, did_you_mean, one_of
from stepreg.formulas.setting import Setting
from stepreg.syntax.numerals import tidied

ALTERNATIVES = ("two-sided", "less", "greater")
METHODS = ("deviations", "sums")
MOST_DIGITS = 12


@dataclass(frozen=True)
class Question:
    """What is asked about a fit. Build one with `Question.of`, which checks the user's options."""

    at: Mapping[str, Any] | None = None  #: new values of the predictors, by name
    row: int | None = None  #: a row of the user's table, counted from 1
    level: Fraction = Fraction(95, 100)
    alpha: Fraction = Fraction(5, 100)
    null: Fraction = Fraction(0)
    alternative: str = "two-sided"
    method: str = "deviations"
    digits: int = 4

    @staticmethod
    def of(**options: Any) -> Question:
        """From a user's keywords. Given only one of `level` and `alpha`, the other is 1 minus it.

        >>> Question.of(level="99%").alpha
        Fraction(1, 100)
        """
        known = [field.name for field in fields(Question)]
        for name in options.keys() - set(known):
            hint = did_you_mean(name, known) or f" The options are {', '.join(known)}."
            raise InputError(f"There is no option '{name}'.{hint}")
        given = {name: _read(name, value) for name, value in options.items() if value is not None}
        if "level" in given:
            given.setdefault("alpha", 1 - given["level"])
        elif "alpha" in given:
            given["level"] = 1 - given["alpha"]
        return Question(**given)

    def setting(self, model: Setting) -> Setting:
        """A model's setting, completed with what is asked about it."""
        return replace(
            model,
            method=self.method,
            alternative=self.alternative,
            has_null=self.null != 0,
            has_level=self.level != Question.level,
            own_multiplier=self.alternative != "two-sided" or self.alpha + self.level != 1,
        )

    def inputs(self) -> dict[str, Fraction]:
        """The options that formulas take as numbers."""
        return {"level": self.level, "alpha": self.alpha, "null": self.null}


def _read(name: str, value: Any) -> Any:
    match name:
        case "level" | "alpha":
            return _probability(name, value)
        case "null":
            return read_option(name, value)
        case "row":
            return _whole_number(name, value)
        case "digits" if _whole_number(name, value) > MOST_DIGITS:
            raise InputError(f"digits must be from 1 to {MOST_DIGITS}, not {value}.")
        case "digits":
            return _whole_number(name, value)
        case "alternative":
            return one_of(name, value, ALTERNATIVES)
        case "method":
            return one_of(name, value, METHODS)
    if not hasattr(value, "items"):
        raise InputError("at gives each predictor a value by name, as in at={'hours': 5}.")
    return dict(value.items())


def read_option(name: str, value: Any) -> Fraction:
    """An option's number, exactly.

    >>> read_option("alpha", "2,5%")
    Fraction(1, 40)
    """
    try:
        text = tidied(value)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    digits, is_percentage = text.removesuffix("%"), text.endswith("%")
    try:
        if len(digits.lower().partition("e")[2]) > 4:
            raise ValueError
        return Fraction(digits) / (100 if is_percentage else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a number, not '{value}'.") from None


def _probability(name: str, value: Any) -> Fraction:
    number = read_option(name, value)
    if not 1e-12 <= number <= 1 - 1e-12:
        usual = "0.95 or 95%" if name == "level" else "0.05 or 5%"
        raise InputError(f"{name} must lie between 0 and 1, such as {usual}, not {value}.")
    return number


def _whole_number(name: str, value: Any) -> int:
    number = read_option(name, value)
    if number.denominator != 1 or number < 1:
        raise InputError(f"{name} must be a whole number, counting from 1, not {value}.")
    return int(number)
