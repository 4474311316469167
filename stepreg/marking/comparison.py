"""A typed number set beside the key, at the digits that were typed or asked for."""

from dataclasses import dataclass
from functools import cached_property

from stepreg.marking.key import Key
from stepreg.marking.reading import Reading
from stepreg.marking.targets import Precision

#: Half a unit in the last place, and a hair more, so that a tie may be rounded either way.
HALF = 0.500001


@dataclass(frozen=True)
class Comparison:
    reading: Reading
    key: Key
    precision: Precision
    is_strict: bool

    @property
    def error(self) -> float:
        return abs(self.reading.value - self.key.value)

    @property
    def is_exact(self) -> bool:
        """Software prints 1e-16 for a true 0, and a sheet of floats holds such a 0 itself."""
        typed, key = self.reading.value, self.key
        is_zero = key.value == 0 or (typed == 0 and not key.sheet.exact and not key.is_probability)
        return self.error <= 1e-12 * abs(typed) or (is_zero and self.error < 1e-11)

    @cached_property
    def slack(self) -> float:
        """Half the last place that was typed or asked for, whichever is finer."""
        typed = self.reading.value
        asked = self.precision.unit(min(abs(typed), abs(self.key.value)) or typed)
        if self.key.is_probability and not self.is_strict:
            asked = max(asked, 0.001)  # as software prints them
        unit = 0 if self.key.is_count else min(self.reading.unit, asked)
        return HALF * unit + 1e-12 * abs(typed)

    @property
    def slack_for_mistakes(self) -> float:
        """Two figures are enough to recognise a mistake by, and 0 is told from a float's noise."""
        if self.reading.figures == 2 and not self.key.is_count:
            return HALF * self.reading.unit
        return self.slack if self.reading.value else max(self.slack, 1e-9 * abs(self.key.value))

    @property
    def figures_confirmed(self) -> int | None:
        """0.5 is right to two figures if the key is 0.504."""
        if self.reading.figures and self.is_right_as_asked:
            return max(self.reading.figures, self.precision.figures)
        return self.reading.figures

    @property
    def is_right_as_asked(self) -> bool:
        return not self.key.is_count and self.error <= HALF * self.precision.unit(self.key.value)

    @property
    def is_short(self) -> bool:
        """Fewer digits than were asked for, yet no mere guess, such as 0, or 1 for 1.23."""
        reading, asked = self.reading, self.precision.unit(self.key.value)
        enough = 2 if self.is_strict and reading.unit > 10.1 * asked else 1
        is_a_guess = (reading.figures or 0) < enough and (self.is_strict or reading.unit > 0.01)
        return reading.unit > 2 * self.slack and not (self.key.is_count or is_a_guess)

    def is_off_by(self, share: float) -> bool:
        return bool(self.error > share * self.key.size(self.key.value) + self.slack)
