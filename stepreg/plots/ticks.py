"""Ticks for the plots that are drawn without matplotlib."""

import math


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, that cut a range into at most so many steps.

    >>> round_ticks(-0.25, 0.62, 7)
    [-0.2, 0.0, 0.2, 0.4, 0.6]
    """
    least = (high - low) / most
    power = math.floor(math.log10(least))
    step = next(n * 10.0**power for n in (1, 2, 5, 10) if n * 10.0**power >= least)
    counts = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [round(count * step, -power) for count in counts]
