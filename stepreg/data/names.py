"""The names of columns: making each distinct, and finding the one that a user means."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from stepreg.data.cells import quoted

NAMES_SHOWN = 25
_UNIT = re.compile(r"[(\[][^()\[\]]*[)\]]$")


def name_columns(header: Sequence[str]) -> tuple[Sequence[str], tuple[str, ...]]:
    """A name of its own for every column, and notes on those that shared one.

    No column keeps a shared name, so that a formula cannot pick the wrong one unnoticed.

    >>> name_columns(["x", "", "x"])[0]
    ['x_1', 'column2', 'x_2']
    """
    taken = set(header)
    if len(taken) == len(header) and "" not in taken:
        return header, ()
    counts, seen, names = Counter(header), Counter[str](), []
    for place, name in enumerate(header, 1):
        if not name or counts[name] > 1:
            seen[name] += 1
            name = f"{name}_{seen[name]}" if name else f"column{place}"
            while name in taken:
                name += "_"
            taken.add(name)
        names.append(name)
    shared = [name for name in seen if name]
    return names, tuple(
        f"{counts[name]} columns are called {quoted(name)}, so they are numbered: "
        f"{name}_1, {name}_2{'...' if counts[name] > 2 else '.'}"
        for name in shared[:NAMES_SHOWN]
    )


def meant(typed: str, names: Collection[str], unit_is_optional: bool = True) -> str | None:
    """The only one of the names that fits what was typed, if just one does.

    >>> meant("height", ["Height (cm)", "Age"]), meant("height", ["Height (cm)", "Height [in]"])
    ('Height (cm)', None)
    """
    if typed in names:
        return typed
    key = _key(typed)
    alike = [name for name in names if _key(name) == key]
    if unit_is_optional and key and not alike:
        alike = [name for name in names if _key(_UNIT.sub("", name)) == key]
    return alike[0] if len(alike) == 1 else None


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())
