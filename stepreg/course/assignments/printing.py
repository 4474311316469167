"""The print edition, one student after another, and its key."""

from __future__ import annotations

from dataclasses import dataclass

from stepreg.course.asking import part_blocks
from stepreg.course.assignments.page import asset, heading, instructions, points, top
from stepreg.course.assignments.store import Paper, Record, Seat
from stepreg.course.content import blocks
from stepreg.course.variant import Part, Question, Variant
from stepreg.document.characters import as_html
from stepreg.document.html import Html
from stepreg.document.page import page

KEY_NOTE = """<p>Keep this from students. A choice is given by its number in the print edition.
For follow-through marks and feedback, type the answers into answer-sheet.csv and grade that.</p>"""
DATA_NOTE = "<p>Your own web page for this assignment has all the data as a CSV file.</p>"


@dataclass(frozen=True)
class Printed:
    """One student's piece of the print edition, of the key and of the answer sheet."""

    questions: str
    key: str
    fields: list[tuple[int, str]]


def printed(record: Record, seat: Seat, paper: Paper) -> Printed:
    numbered = list(enumerate(paper.variants, 1))
    questions = "".join(_question(record, seat, n, variant.question) for n, variant in numbered)
    keys = "".join(_key(number, variant) for number, variant in numbered)
    return Printed(
        f'<article class="hw-paper">{top(record, seat)}{instructions(record)}{questions}</article>',
        f'<section class="hw-key"><h2>{as_html(seat.label)}</h2>{keys}</section>',
        [(number, field.id) for number, variant in numbered for field in variant.question.fields],
    )


def print_edition(record: Record, papers: list[Printed]) -> str:
    body = "\n".join(paper.questions for paper in papers)
    return page(record.settings.title, body, css=asset("pages.css"))


def key_page(record: Record, papers: list[Printed]) -> str:
    title = f"Key: {record.settings.title}"
    body = "\n".join(paper.key for paper in papers)
    return page(title, f"<h1>{as_html(title)}</h1>{KEY_NOTE}{body}", css=asset("pages.css"))


def _question(record: Record, seat: Seat, number: int, question: Question) -> str:
    """Each heading repeats the id, in case the sheets come apart."""
    parts = "".join(_part(number, part, record.settings.hints) for part in question.parts)
    worth = f"{points(record.points[number - 1])} · <bdi>{as_html(seat.id)}</bdi>"
    story = Html().blocks(blocks(question.story)) + DATA_NOTE * _has_unprinted_data(question)
    return heading(record, number, question, worth) + story + parts


def _has_unprinted_data(question: Question) -> bool:
    rows = len((question.csv or "").splitlines()) - 1
    tables = [block for block in question.story if block["type"] == "table"]
    return rows > max((max(len(t["rows"]), len(t["header"])) for t in tables), default=0)


def _part(number: int, part: Part, with_hints: bool) -> str:
    hints = [block for hint in part.hints for block in blocks(hint)] if with_hints else []
    lines = "".join(
        f'<span class="hw-{field.type}"><b>{number}{field.id}</b>'
        f"{'' if part.layout or field.options else as_html(field.label)}</span>"
        for field in part.fields
    )
    asked = Html().blocks([*part_blocks(part), *hints])
    return f'<div class="hw-part">{asked}<p class="hw-lines">{lines}</p></div>'


def _key(number: int, variant: Variant) -> str:
    answers = variant.answers().items()
    return f"<p>{' '.join(f'<span><b>{number}{n}</b> {as_html(a)}</span>' for n, a in answers)}</p>"
