"""File names that are safe on every system, and never the same for two students."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

LONGEST = 50
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def safe_name(text: str) -> str:
    """The text with only letters, digits and `@._-` in it.

    >>> [safe_name(id) for id in ("00123", "ann@uni.edu", "../a/b", "NUL", "李明", "???")]
    ['00123', 'ann@uni.edu', 'a_b', '_NUL', '李明', '_']
    """
    kept = (c if c in "@.-" or unicodedata.category(c)[0] in "LMN" else "_" for c in text)
    name = "".join(kept).strip("._-")[:LONGEST].rstrip(".") or "_"
    return "_" + name if _RESERVED.match(_folded(name)) else name


class Namer:
    """Windows and macOS take `AB1` and `ab1` for one file, so the second becomes `ab1-2`."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(_folded, taken))

    def name(self, id: str) -> str:
        stem = safe_name(id)
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in names if _folded(name) not in self._taken)
        self._taken.add(_folded(name))
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).upper().casefold()
