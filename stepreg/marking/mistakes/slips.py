"""Slips of the pen, which can happen to the answer to any question."""

from stepreg.marking.key import Key
from stepreg.marking.mistakes.declaring import MISTAKES, Mistake

SIGN = Mistake(
    "sign-lost", "Sign lost", "Follow each minus sign through your working.", "lose a sign"
)
POINT = Mistake(
    "decimal-slip",
    "Decimal point slipped",
    "The digits look right, so check the size and the units.",
    "put the decimal point in the wrong place",
)
PERCENT = Mistake(
    "percent-for-proportion",
    "Percentage for a proportion",
    "Give the proportion, or write the % sign.",
    "give a percentage",
)
MISTAKES.update({slip.id: slip for slip in (SIGN, POINT, PERCENT)})


def slips(key: Key) -> list[tuple[str, float]]:
    """The id of each slip, and the factor by which it multiplies the right answer."""
    if key.is_count:
        return []
    hundred = PERCENT if key.limits.high == 1 else POINT
    shifts = [(POINT.id, factor) for factor in (10, 0.1, 0.01, 1000, 0.001)]
    return [(SIGN.id, -1), (hundred.id, 100), *shifts]
