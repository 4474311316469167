"""A document as text, for a terminal or a pipe."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from stepreg.document.layout import chain_lines, has_reasons
from stepreg.document.nodes import (
    Block,
    Details,
    Equation,
    Figure,
    Heading,
    Items,
    Link,
    Matrix,
    Note,
    Paragraph,
    Styled,
    Table,
)
from stepreg.document.tex import linked, on_one_line
from stepreg.document.text_tables import matrix_lines, table_lines
from stepreg.document.typewriter import (
    TIE,
    Typewriter,
    finished,
    flush_left,
    hang,
    indent,
    width,
    wrap,
)

INDENT = 3
#: Sentences are wrapped here however wide the window, since longer lines are hard to read.
MEASURE = 88
#: Reasons stand beside their lines when they get at least this much room.
REASON_ROOM = 28


def render(title: str, blocks: Sequence[Block], writer: Typewriter, room: int) -> str:
    top = [*_underlined(writer.type(title, "strong"), writer.type("═", "muted"), room), ""]
    return finished((top if title else []) + _blocks(blocks, writer, room)).rstrip("\n")


def _blocks(blocks: Sequence[Block], writer: Typewriter, room: int) -> list[str]:
    """Whatever follows a heading is indented under it."""
    has_parts = any(isinstance(block, Heading) and block.level > 1 for block in blocks)
    lines: list[str] = []
    margin, before, depth = 0, None, 0
    for block in blocks:
        if isinstance(block, Figure) and block.only_illustrates:
            continue
        if isinstance(block, Heading):
            new, margin = _heading(block, has_parts, writer, room), INDENT
        else:
            new = indent(_block(block, writer, room - margin), margin)
        if before and not _close_together(before, depth, block, len(new)):
            lines.append("")
        lines += new
        before, depth = block, len(new)
    return lines


def _close_together(first: Block, first_depth: int, second: Block, second_depth: int) -> bool:
    """An equation or a list keeps close to its words, and single lines to each other."""
    match first, second:
        case _, Heading():
            return False
        case (Heading(), _) | (Paragraph(), Items()) | (Figure(), Figure()):
            return True
        case _, Paragraph([Styled(style="strong"), *_] | Styled(style="strong")):
            return False  # Such words are a heading of a small kind.
        case (Equation(), Equation()) | (Paragraph(), Paragraph()):
            return first_depth == second_depth == 1
        case (Equation() as equation, Paragraph()) | (Paragraph(), Equation() as equation):
            return not has_reasons(equation)
    return False


def _heading(heading: Heading, has_parts: bool, writer: Typewriter, room: int) -> list[str]:
    if heading.level == 1 and has_parts:
        return _underlined(writer.type(heading.content, "strong"), writer.type("─", "muted"), room)
    return wrap(writer.type(heading.content, "heading"), room)


def _underlined(typed: str, dash: str, room: int) -> list[str]:
    lines = wrap(typed, room)
    return [*lines, dash * max(map(width, lines))]


def _block(block: Block, writer: Typewriter, room: int) -> list[str]:
    measure = min(room, MEASURE)
    match block:
        case Paragraph(content) | Heading(content):
            return wrap(writer.type(content), measure)
        case Note(content, kind):
            return hang(writer.type(f"{kind.title()}: ", kind), writer.type(content), measure)
        case Items():
            return _items(block, writer, measure)
        case Equation():
            return _equation(block, writer, room)
        case Matrix():
            return matrix_lines(block, writer, room)
        case Table():
            return table_lines(block, writer, room)
        case Figure(alt=alt):
            return wrap(writer.type(f"[In the HTML page: {alt}]", "muted"), measure)
        case Details(summary, blocks):
            inside = indent(_blocks(blocks, writer, room - INDENT), INDENT)
            return wrap(writer.type(summary, "strong"), measure) + inside


def _items(items: Items, writer: Typewriter, room: int) -> list[str]:
    digits = len(str(len(items.items)))
    lines = []
    for number, item in enumerate(items.items, 1):
        label = f"{number:>{digits}}. " if items.numbered else writer.type("• ")
        lines += hang(label, writer.type(item), room)
    return lines


def _equation(equation: Equation, writer: Typewriter, room: int) -> list[str]:
    """One line if that fits. Otherwise the relations stand one under another."""
    whole = writer.type(on_one_line(equation).text)
    if width(whole) <= room and not has_reasons(equation):
        return [whole]
    left, lines = writer.type(equation.left.text), chain_lines(equation)
    alone = not lines or width(left) > room // 3
    margin = 2 if alone else width(left) + 1
    steps = [indent(_links(line, writer, room - margin), margin) for line in lines]
    if not alone:
        steps[0][0] = left + steps[0][0][width(left) :]
    reasons = [writer.type(line[0].reason, "muted") for line in lines]
    return (_sum(left, "", room) if alone else []) + _with_reasons(steps, reasons, margin, room)


def _links(links: list[Link], writer: Typewriter, room: int) -> list[str]:
    relation, right = linked(*links).text.split(" ", 1)
    return _sum(writer.type(right), writer.type(relation) + " ", room)


def _sum(typed: str, label: str, room: int) -> list[str]:
    """An expression too long for a line breaks before a sign, outside brackets if it can."""
    depth, tied = 0, []
    for piece in re.split(r"( (?=[-−+=≈] )|[()])", typed):
        depth += (piece == "(") - (piece == ")")
        tied.append(" " if piece == " " and depth <= 0 else piece.replace(" ", TIE))
    return hang(label, "".join(tied), room)


def _with_reasons(steps: list[list[str]], reasons: list[str], margin: int, room: int) -> list[str]:
    pairs = list(zip(steps, reasons, strict=True))
    column = 3 + max((width(line) for step, why in pairs if why for line in step), default=0)
    beside = room - column >= min(REASON_ROOM, max(map(width, reasons), default=0))
    lines = []
    for step, reason in pairs:
        if not reason:
            lines += step
        elif beside:
            rows = zip_longest(step, wrap(reason, room - column), fillvalue="")
            lines += [flush_left(line, column) + why for line, why in rows]
        else:
            lines += step + indent(wrap(reason, room - margin - 6), margin + 6)
    return lines
