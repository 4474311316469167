"""Where to write the names of points, so that each can be read and belongs to one point."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stepreg.model.inputs import Floats

#: Right and left, above and below, and then the corners: the best first.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)])
#: How much farther off a name may stand, in heights of the font.
_REACHES = np.array([0, 1, 2, 3])
#: What counts against a place. Each height of the font that it stands off counts 1.
_OUTSIDE, _ON_NAME, _NEARER_ANOTHER, _ON_POINT = 1000, 100, 2.5, 1.5


class Place(NamedTuple):
    offset: tuple[float, float]  #: of a name's centre from its point
    is_far: bool  #: so that a line should lead to it


def name_places(
    named: ArrayLike,
    names: Sequence[str],
    size: ArrayLike,
    font: float,
    radius: float,
    others: ArrayLike = (),
) -> Iterator[Place]:
    """Points are measured from a corner of a plot of this `size`, and the named have a `radius`.

    >>> [place.offset for place in name_places([(9, 9), (95, 9)], ["1", "2"], (100, 50), 10, 4)]
    [(8.0, 0.0), (-8.0, 0.0)]
    """
    spots, dots = np.reshape(named, (-1, 2)), np.reshape(others, (-1, 2))
    taken, halves = spots, np.full(spots.shape, radius - 1.0)
    reaches = np.repeat(_REACHES, len(_SIDES))
    for spot, name in zip(spots, names, strict=True):
        half = font * np.array([0.1 + 0.3 * len(name), 0.5])
        centres = spot + _offsets(half, radius + font * reaches)
        faults = (
            reaches
            + _OUTSIDE * ((centres < half) | (centres + half > size)).any(axis=1)
            + _ON_NAME * _overlaps(centres, half, taken, halves)
            + _NEARER_ANOTHER * (reaches == 0) * _is_nearer_another(centres, half, spot, spots)
            + _ON_POINT * _overlaps(centres, half, dots, font / 4)
        )
        best = faults.argmin()
        taken, halves = np.vstack([taken, centres[best]]), np.vstack([halves, half + 1])
        yield Place(tuple((centres[best] - spot).tolist()), bool(reaches[best]))


def _offsets(half: Floats, gaps: Floats) -> Floats:
    sides = np.tile(_SIDES, (len(_REACHES), 1))
    return sides * (half + (gaps / np.linalg.norm(sides, axis=1))[:, None])


def _overlaps(centres: Floats, half: Floats, boxes: Floats, halves: Floats | float) -> Floats:
    """For a name at each centre, how many of the boxes it would touch."""
    return (abs(centres[:, None] - boxes) < half + halves).all(axis=2).sum(axis=1)


def _is_nearer_another(centres: Floats, half: Floats, spot: Floats, spots: Floats) -> Floats:
    def gaps(points: Floats) -> Floats:
        return np.linalg.norm(np.maximum(abs(centres[:, None] - points) - half, 0), axis=2)

    return (gaps(spots) < 1.5 * gaps(spot[None])).sum(axis=1) > 1
