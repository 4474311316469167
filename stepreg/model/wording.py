"""Small phrases for the notes and messages of a model."""

from stepreg.algebra.decimals import decimal


def number_text(value: float) -> str:
    """A number as it was most likely typed.

    >>> number_text(3.0), number_text(0.1)
    ('3', '0.1')
    """
    return repr(float(value) + 0.0).removesuffix(".0")


def combination_text(multiples: dict[str, float]) -> str:
    """A sum of multiples of columns. The constant has the empty name.

    >>> combination_text({"": 1.0, "m": -1.0, "x": 2.5})
    '1 - m + 2.5*x'
    """
    pieces = []
    for name, multiple in multiples.items():
        size = decimal(abs(multiple), 6)
        size = size if "e" in size or "." not in size else size.rstrip("0").rstrip(".")
        pieces += ["-" if multiple < 0 else "+", name if name and size == "1" else size]
        pieces[-1] += f"*{name}" if name and size != "1" else ""
    text = " ".join(pieces).removeprefix("+ ")
    return "-" + text[2:] if text.startswith("- ") else text or "0"
