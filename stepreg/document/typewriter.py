"""Words in a fixed-width font: how they are spelt, coloured, measured and wrapped."""

import re
from dataclasses import dataclass

from rich.cells import cell_len, chop_cells

from stepreg.document.characters import one_line, spelt
from stepreg.document.nodes import Inline, Math, Span, Styled, spans

#: Terminal codes for each style. Colours are the terminal's own, so they suit its background.
CODES = {
    "strong": "1", "emphasis": "3", "code": "36", "good": "32", "bad": "31", "muted": "2",
    "heading": "1;36", "note": "1;36", "warning": "1;33",
}  # fmt: skip
CODE = re.compile("\x1b\\[[\\d;]*m")
#: Stands for a space at which a line must not break. No text has it once it is defused.
TIE = "\0"
#: Mathematics or code in a sentence is kept on one line if it is no longer than this.
UNBROKEN = 40


@dataclass(frozen=True)
class Typewriter:
    """What the place that the text is going to can show."""

    encoding: str = "utf-8"
    colour: bool = False

    def type(self, content: Inline, style: str = "") -> str:
        """The content as one string, ready to be wrapped."""
        return "".join(self._span(span, style) for span in spans(content))

    def _span(self, span: Span, style: str) -> str:
        text = spelt(one_line(span if isinstance(span, str) else span.text), self.encoding)
        style = span.style if isinstance(span, Styled) else style
        if (isinstance(span, Math) or style == "code") and len(text) <= UNBROKEN:
            text = text.replace(" ", TIE)
        if not (self.colour and style):
            return text
        return re.sub("[^ ]+", f"\x1b[{CODES[style]}m\\g<0>\x1b[0m", text)


def width(typed: str) -> int:
    """The columns that text takes up: none for an accent or a colour, two for a wide character."""
    return cell_len(CODE.sub("", typed).replace(TIE, " "))


def flush_left(typed: str, room: int) -> str:
    return typed + " " * (room - width(typed))


def flush_right(typed: str, room: int) -> str:
    return " " * (room - width(typed)) + typed


def wrap(typed: str, room: int) -> list[str]:
    """The text in lines no wider than the room. There is always at least one.

    >>> wrap("the line of best fit", 11)
    ['the line of', 'best fit']
    """
    room = max(room, 2)
    if width(typed) <= room:
        return [typed]
    lines: list[str] = []
    for word in (piece for whole in typed.split(" ") if whole for piece in _pieces(whole, room)):
        if lines and width(lines[-1]) + 1 + width(word) <= room:
            lines[-1] += " " + word
        else:
            lines.append(word)
    return lines or [""]


def _pieces(word: str, room: int) -> list[str]:
    """A word that no line can hold loses its colour, and breaks at ties or colons, or anywhere."""
    if width(word) <= room:
        return [word]
    parts = CODE.sub("", word).split(TIE)
    return [piece for part in parts for piece in _broken(part, room)]


def _broken(word: str, room: int) -> list[str]:
    """Each piece ends at the last colon that fits, so that an interaction's names stay whole."""
    pieces: list[str] = []
    for part in re.findall("[^:]+:?|:", word):
        if pieces and width(pieces[-1] + part) <= room:
            pieces[-1] += part
        else:
            pieces += chop_cells(part, room)
    return pieces


def hang(label: str, typed: str, room: int) -> list[str]:
    """The text wrapped beside a label, such as a list's bullet."""
    first, *rest = wrap(typed, room - width(label))
    return [label + first, *indent(rest, width(label))]


def indent(lines: list[str], by: int) -> list[str]:
    return [" " * by + line for line in lines]


def finished(lines: list[str]) -> str:
    """The lines as they are printed."""
    return "\n".join(line.replace(TIE, " ").rstrip() for line in lines)
