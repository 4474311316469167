"""A document as HTML. How it looks is in assets/document.css."""

import re
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from typing import Literal

from stepreg.document.characters import as_html, one_line
from stepreg.document.layout import NARROWEST, Cell, Column, columns, has_reasons, least_width
from stepreg.document.mathml import mathml
from stepreg.document.nodes import (
    Block,
    Details,
    Equation,
    Figure,
    Heading,
    Inline,
    Items,
    Link,
    Math,
    Matrix,
    Note,
    Paragraph,
    Span,
    Styled,
    Table,
    plain,
    spans,
)
from stepreg.document.tex import for_the_web, linked, matrix_tex, terms

TAGS = {"strong": "strong", "emphasis": "em", "code": "code"}
IMAGE_TYPES = {"svg": "image/svg+xml", "png": "image/png"}
#: Mathematics of more characters than this may be too wide for a phone.
PHONE = 24
#: Beside a line of more characters than this, there is no room for a reason.
LONG_LINE = 60


@dataclass(frozen=True)
class Html:
    """Writes mathematics as MathML, or as TeX for a site with MathJax. `level` is the title's."""

    maths: Literal["mathml", "tex"] = "mathml"
    level: int = 2

    def document(self, title: str, blocks: Sequence[Block]) -> str:
        top = f'<h{self.level} class="sr-title">{self.inline(title)}</h{self.level}>\n'
        body = (
            top + self.blocks(blocks) if title else Html(self.maths, self.level - 1).blocks(blocks)
        )
        return f'<div class="stepreg">\n{body}\n</div>'

    def blocks(self, blocks: Sequence[Block]) -> str:
        """Figures that follow one another share a row. Heading levels are never skipped."""
        highest = min((block.level for block in blocks if isinstance(block, Heading)), default=1)
        writer, parts = replace(self, level=self.level + 1 - highest), []
        for are_figures, run in groupby(blocks, lambda block: isinstance(block, Figure)):
            written = "\n".join(map(writer.block, run))
            parts.append(f'<div class="sr-figures">{written}</div>' if are_figures else written)
        return "\n".join(parts)

    def block(self, block: Block) -> str:
        match block:
            case Heading(content, level):
                tag = f"h{min(max(self.level + level, 1), 6)}"
                return f'<{tag} class="sr-heading-{level}">{self.inline(content)}</{tag}>'
            case Paragraph(content):
                return f"<p>{self.inline(content)}</p>"
            case Note(content, kind):
                return f'<p class="sr-{kind}"><b>{kind.title()}:</b> {self.inline(content)}</p>'
            case Items(items, numbered):
                tag = "ol" if numbered else "ul"
                return f"<{tag}>{''.join(f'<li>{self.inline(i)}</li>' for i in items)}</{tag}>"
            case Equation():
                return self._equation(block)
            case Matrix():
                return self._matrix(block)
            case Table():
                return self._table(block)
            case Figure():
                return self._figure(block)
            case Details(summary, blocks):
                top, inside = f"<summary>{self.inline(summary)}</summary>", self.blocks(blocks)
                return f'<details class="sr-details">{top}\n{inside}\n</details>'

    def inline(self, content: Inline) -> str:
        return "".join(map(self._span, spans(content)))

    def _span(self, span: Span) -> str:
        if isinstance(span, Math):
            return self._terms(span, display=False)
        if isinstance(span, Styled):
            tag = TAGS.get(span.style, "span")
            return f'<{tag} class="sr-{span.style}">{self._span(span.text)}</{tag}>'
        text = escape(one_line(span), quote=False)
        # A word joiner, which is invisible, stops MathJax from taking a user's \( or $$ for TeX.
        return re.sub(r"[\\$]", "\\g<0>&#8288;", text) if self.maths == "tex" else text

    def _math(self, latex: str, display: bool) -> str:
        if self.maths == "mathml":
            written = mathml(latex, display)
            return written if display else f'<span class="sr-math">{written}</span>'
        size = r"\displaystyle " if display else ""
        return rf'<span class="math">\({size}{escape(for_the_web(latex), quote=False)}\)</span>'

    def _terms(self, math: Math, display: bool) -> str:
        """Browsers do not break mathematics, so a long sum is given to them a term at a time."""
        first, *rest = terms(math.latex) if len(math.text) > PHONE else [math.latex]
        pieces = [first, *("{}" + term for term in rest)]
        return "<wbr>".join(self._math(piece, display) for piece in pieces)

    def _equation(self, equation: Equation) -> str:
        """Links that do not fit on a line drop under the first relation."""
        left = len(equation.left.text)
        longest = max((len(link.right.text) for link in equation.links), default=0)
        kinds = {
            "sr-reasoned": has_reasons(equation),
            "sr-long": left + longest > LONG_LINE,
            "sr-long-left": left > PHONE,
        }
        classes = " ".join(["sr-equation", *(kind for kind in kinds if kinds[kind])])
        links = "".join(self._link(link, has_reasons(equation)) for link in equation.links)
        written = (
            f'<div class="{classes}"><div class="sr-left">{self._terms(equation.left, True)}</div>'
            f'<div class="sr-links">{links}</div></div>'
        )
        return _scrolling(written) if max(left, longest) > PHONE else written

    def _link(self, link: Link, with_reason: bool) -> str:
        math = linked(link)
        written = (
            f'<div class="sr-link">{self._terms(Math(math.text, "{}" + math.latex), True)}</div>'
        )
        return written + with_reason * f'<div class="sr-reason">{self.inline(link.reason)}</div>'

    def _matrix(self, matrix: Matrix) -> str:
        written = f'<div class="sr-matrix">{self._math(matrix_tex(matrix), display=True)}</div>'
        return _scrolling(written, columns(Table([], matrix.rows)), len(matrix.name.text) + 6)

    def _table(self, table: Table) -> str:
        by_column = columns(table)
        head = "".join(self._heading_cell(column) for column in by_column)
        rows = [
            f"<tr>{''.join(self._cell(column, column.cells[i]) for column in by_column)}</tr>\n"
            for i in range(len(table.rows) + len(table.footer))
        ]
        parts = {
            "thead": f"<tr>{head}</tr>" if any(map(plain, table.header)) else "",
            "tbody": "".join(rows[: len(table.rows)]),
            "tfoot": "".join(rows[len(table.rows) :]),
        }
        grid = "".join(f"<{tag}>{part}</{tag}>" for tag, part in parts.items() if part)
        caption = f"<figcaption>{self.inline(table.caption)}</figcaption>" if table.caption else ""
        box = _scrolling(f"<table>{grid}</table>", by_column)
        return f'<figure class="sr-table">{caption}{box}</figure>'

    def _heading_cell(self, column: Column) -> str:
        if not plain(column.heading):
            return "<td></td>"
        heading = self.inline(column.heading)
        if isinstance(column.heading, Math):  # A screen reader repeats it at every cell, as words.
            spoken = self.inline(column.heading.text)
            heading = (
                f'<span class="sr-unseen">{spoken}</span><span aria-hidden="true">{heading}</span>'
            )
        return f'<th scope="col"{_alignment(column)}>{heading}</th>'

    def _cell(self, column: Column, cell: Cell) -> str:
        padding = f' data-pad="{cell.padding}"' if cell.padding else ""
        inside = self.inline(cell.content)
        if isinstance(cell.content, str) and len(cell.content) > NARROWEST:
            inside = re.sub(r":(?=\S)", ":<wbr>", inside)  # an interaction's name may wrap
        return f"<td{_alignment(column)}{padding}>{inside}</td>"

    def _figure(self, figure: Figure) -> str:
        source = f"data:{IMAGE_TYPES[figure.format]};base64,{b64encode(figure.draw()).decode()}"
        image = f'<img src="{source}" alt="{as_html(figure.alt)}">'
        caption = (
            f"<figcaption>{self.inline(figure.caption)}</figcaption>" if figure.caption else ""
        )
        return f'<figure class="sr-figure">{image}{caption}</figure>'


def _scrolling(inside: str, grid: Sequence[Column] = (), beside: int = 0) -> str:
    """A box that can scroll sideways, by keyboard too. A grid's width lets it shrink to fit."""
    across = beside + sum(least_width(column, lambda c: len(plain(c))) + 2 for column in grid)
    style = f' style="--sr-across:{across}"' if grid else ""
    return f'<div class="sr-scroll" tabindex="0"{style}>{inside}</div>'


def _alignment(column: Column) -> str:
    return ' class="sr-number"' if column.is_numeric else ""
