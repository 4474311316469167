"""A number as a problem states it, and the values that it may have been rounded from."""

from dataclasses import dataclass

from stepreg.algebra.real import Real
from stepreg.working.numbers import magnitude
from stepreg.working.solving.ranges import Range

#: Software prints more figures than it gets right, so no number is held closer than this share.
TRUSTED = 1e-8


@dataclass(frozen=True)
class Stated:
    """`unit` is the place of the last digit that counts, and 0 for an exact number.

    One that is only said to lie `between` two ends, as in p < 0.001, has no value.
    """

    text: str
    value: Real | None
    unit: float = 0.0
    between: Range | None = None

    def range(self, is_lenient: bool = False) -> Range:
        """Half a unit either way. Of the zeros that end 12000, the first counts as a figure.

        The lenient reading drops that zero too, and lets a third or later figure be out by one,
        as it is in a book that works from rounded steps.

        >>> [round(end) for end in Stated("12000", Real.of(12000), 1000).range()]
        [11950, 12050]
        """
        if self.value is None:
            assert self.between is not None
            return self.between
        middle, reach = float(self.value), max(self.unit / 2, 1e-100)
        if self.value and self.unit:
            third = 10.0 ** (magnitude(self.value) - 2)
            if not set(self.text) & set("eE^*"):  # 1.2e4 has no zeros that only hold places
                reach = min(self.unit, max(third * (10 if is_lenient else 1), 1)) / 2
            reach *= 2 if is_lenient and self.unit < 2 * third else 1
        return Range(middle - reach, middle + reach).widened(TRUSTED)
