"""A student's page. It is given questions, not variants, so it has no key or seed to leak."""

import json
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.resources import files

from stepreg.course.assignments.points import points_text
from stepreg.course.assignments.store import Record, Seat
from stepreg.course.form import form_css, form_html, form_script
from stepreg.course.variant import Question
from stepreg.document.characters import as_html
from stepreg.document.page import page

HOW = """<p class="sr-muted hw-screen">These questions are your own. Your entries are kept as a
draft in this browser. When you have finished, press <b>Save answer file</b> at the foot of the
page, and hand in that file.</p>
<noscript><p class="sr-warning">This preview cannot save answers. Download the page, and open it in
a web browser.</p></noscript>"""

FOOT = """<section class="hw-screen hw-foot"><h2 class="sr-heading-1">Hand in</h2>
<p id="hw-left"></p>
<p><button type="button" id="hw-save">Save answer file</button></p>
<p id="hw-said" role="status"></p>
<p class="hw-more"><button type="button" id="hw-open">Continue from an answer file</button>
<button type="button" id="hw-clear">Clear my draft from this computer</button>
<input type="file" id="hw-file" accept=".json" hidden></p></section>
<p class="hw-screen hw-bar"><span id="hw-count"></span> <span id="hw-draft"></span>
<a href="#hw-save">Hand in</a></p>"""


def student_page(record: Record, seat: Seat, questions: Sequence[Question]) -> str:
    hints = record.settings.hints
    forms = [
        heading(record, number, question) + form_html(question, f"q{number}", level=0, hints=hints)
        for number, question in enumerate(questions, 1)
    ]
    labels = {
        "assignment": record.code,
        "title": record.settings.title,
        "id": seat.id,
        "page": seat.page,
    }
    labelled = f'data-labels="{escape(json.dumps(labels))}" data-file="{record.answer_file(seat)}"'
    body = (
        f"{top(record, seat)}{instructions(record)}{HOW}"
        f'<div id="hw" {labelled}>{"".join(forms)}</div>{FOOT}'
    )
    css, script = form_css() + asset("pages.css"), form_script() + asset("homework.js")
    return page(f"{record.settings.title}: {seat.label}", body, css=css, script=script)


def top(record: Record, seat: Seat, more: str = "") -> str:
    name = f"<b><bdi>{as_html(seat.name)}</bdi></b> · " if seat.name else ""
    more = more or points(record.out_of)
    return (
        f"<h1>{as_html(record.settings.title)}</h1>"
        f'<p class="hw-who">{name}id <bdi>{as_html(seat.id)}</bdi> · {more}</p>'
    )


def instructions(record: Record) -> str:
    paragraphs = record.settings.instructions.split("\n\n")
    return "".join(f"<p>{as_html(paragraph)}</p>" for paragraph in paragraphs if paragraph.strip())


def heading(record: Record, number: int, question: Question, more: str = "") -> str:
    more = more or points(record.points[number - 1])
    return (
        f'<h2 class="sr-heading-1 hw-heading"><span>{number}. {as_html(question.title)}</span> '
        f"<small>{more}</small></h2>"
    )


def points(worth: float) -> str:
    return f"{points_text(worth)} point{'s' * (worth != 1)}"


@cache
def asset(name: str) -> str:
    return (files("stepreg.course.assignments") / "assets" / name).read_text(encoding="utf-8")
