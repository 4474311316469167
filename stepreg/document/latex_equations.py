"""Equations in LaTeX. It never breaks a display itself, so lines are chosen from estimates."""

from stepreg.document.latex_text import inline, mathematics, measure
from stepreg.document.layout import chain_lines, chain_text, has_reasons
from stepreg.document.nodes import Equation, Inline, Link, Math
from stepreg.document.tex import chain_latex, linked, terms

#: The width of a line, in digits.
ROOM = 82
#: What is left of that for an equation, which is indented.
DISPLAY = ROOM - 4
#: Reasons stand beside their lines when they get at least this much room.
REASON_ROOM = 24


def equation_latex(equation: Equation) -> str:
    """One line if that fits. Otherwise the relations stand one under another."""
    if measure(chain_text(equation)) <= DISPLAY and not has_reasons(equation):
        return rf"\[ {mathematics(chain_latex(equation))} \]"
    left = measure(equation.left.text)
    alone = left > DISPLAY // 3 or not equation.links
    room = DISPLAY - (2 if alone else left)
    rows = [rf"&{part}" for part in _broken(equation.left, DISPLAY)] if alone else []
    rows += _rows(chain_lines(equation), room, r"&\quad " if alone else "&")
    start = "" if alone else mathematics(equation.left.latex) + " "
    body = " \\\\\n".join(rows)
    return f"\\begin{{align*}}\n{start}{body}\n\\end{{align*}}"


def _rows(lines: list[list[Link]], room: int, start: str) -> list[str]:
    joined = [_joined(line) for line in lines]
    spare = room - max((measure(line.text) for line in joined), default=0) - 4
    rows = []
    for math, line in zip(joined, lines, strict=True):
        rows += [start + part for part in _broken(math, room)]
        if line[0].reason and spare >= REASON_ROOM:
            rows[-1] += " && " + _reason(line[0].reason, spare)
        elif line[0].reason:
            rows[-1] += rf" \\*[-\jot] {start}\qquad {_reason(line[0].reason, room - 4)}"
    return rows


def _joined(line: list[Link]) -> Math:
    links = list(map(linked, line))
    return Math(" ".join(link.text for link in links), " ".join(link.latex for link in links))


def _reason(reason: Inline, room: int) -> str:
    return rf"\parbox[t]{{{room / 2}em}}{{\raggedright\small {inline(reason)}\strut}}"


def _broken(math: Math, room: int) -> list[str]:
    """A long sum breaks between terms. Each of its lines shrinks if the estimate was too low."""
    if measure(math.text) <= room:
        return [mathematics(math.latex)]
    # A term's share of the width is taken to be its share of the source.
    characters = room * len(math.latex) / measure(math.text)
    first, *rest = terms(math.latex)
    lines = [first]
    for term in rest:
        if len(lines[-1]) + len(term) < characters:
            lines[-1] += " " + term
        else:
            lines.append(r"\quad " + term)
    return [rf"\fit{{{room / 2}em}}{{$\displaystyle {{}}{mathematics(line)}$}}" for line in lines]
