"""Equations in LaTeX. It never breaks a display itself, so lines are chosen from estimates."""

from stepreg.document.latex_text import inline, mathematics, measure
from stepreg.document.layout import chain_lines, has_reasons
from stepreg.document.nodes import Equation, Inline, Link, Math
from stepreg.document.tex import linked, on_one_line, sum_lines

#: The width of a line, in digits.
ROOM = 82
#: What is left of that for an equation, which is indented.
DISPLAY = ROOM - 4
#: Reasons stand beside their lines when they get at least this much room.
REASON_ROOM = 24
#: A line estimated at less than this share of its room needs no guard against overflowing.
SURELY_FITS = 0.75


def equation_latex(equation: Equation) -> str:
    """One line if that fits. Otherwise the relations stand one under another."""
    whole = on_one_line(equation)
    if measure(whole.text) <= DISPLAY and not has_reasons(equation):
        return rf"\[ {_broken(whole, DISPLAY)[0]} \]"
    left = measure(equation.left.text)
    alone = left > DISPLAY // 3 or not equation.links
    room = DISPLAY - (2 if alone else left)
    rows = [rf"&{part}" for part in _broken(equation.left, DISPLAY)] if alone else []
    rows += _rows(chain_lines(equation), room, r"&\quad " if alone else "&")
    start = "" if alone else mathematics(equation.left.latex) + " "
    body = " \\\\\n".join(rows)
    return f"\\begin{{align*}}\n{start}{body}\n\\end{{align*}}"


def _rows(lines: list[list[Link]], room: int, start: str) -> list[str]:
    joined = [linked(*line) for line in lines]
    spare = room - max((measure(line.text) for line in joined), default=0) / SURELY_FITS
    rows = []
    for math, line in zip(joined, lines, strict=True):
        rows += [start + part for part in _broken(math, room)]
        if line[0].reason and spare >= REASON_ROOM:
            rows[-1] += " && " + _reason(line[0].reason, int(spare))
        elif line[0].reason:
            rows[-1] += rf" \\*[-\jot] {start}\qquad {_reason(line[0].reason, room - 4)}"
    return rows


def _reason(reason: Inline, room: int) -> str:
    return rf"\parbox[t]{{{room / 2}em}}{{\raggedright\small {inline(reason)}\strut}}"


def _broken(math: Math, room: int) -> list[str]:
    """A long sum breaks between terms. Each of its lines shrinks if the estimate was too low."""
    if measure(math.text) <= SURELY_FITS * room:
        return [mathematics(math.latex)]
    lines = sum_lines(math, share=room / measure(math.text))
    return [rf"\fit{{{room / 2}em}}{{$\displaystyle {{}}{mathematics(line)}$}}" for line in lines]
