"""Marking a student's answers to a variant, from its stored form alone."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from stepreg.course.content import Spans, inline
from stepreg.course.formula_answers import agrees, check_points, read_formula
from stepreg.course.markers import Markers
from stepreg.course.marks import Mark, PartResult, Result
from stepreg.course.variant import Field, FieldKey, Part, Question, Variant, Wrong
from stepreg.errors import InputError
from stepreg.marking import CREDITS
from stepreg.marking.reading import Reading, read_number
from stepreg.plots.chart import rows_of
from stepreg.syntax import parse_arithmetic

MISSED = "At least one more of the choices is right."
ALL_OR_NOTHING = ("sentence", "several")


def answer_sheet(
    question: Question, in_order: Sequence[Any], by_name: Mapping[str, Any]
) -> dict[str, str]:
    """Answers as text by field. A part with several fields may be answered with a list."""
    ids = [field.id for field in question.fields]
    if len(in_order) == 1 and isinstance(in_order[0], Mapping):
        by_name = {**in_order[0], **by_name}
        in_order = []
    if len(in_order) > len(ids):
        raise InputError(f"There are only {len(ids)} answers to give: {', '.join(ids)}.")
    answers = dict(zip(ids, in_order, strict=False))
    for name, answer in by_name.items():
        own = [each for each in ids if each[0] == name]
        if len(own) > 1 and isinstance(answer, list | tuple) and len(answer) == len(own):
            answers |= dict(zip(own, answer, strict=True))
        elif name in ids:
            answers[name] = answer
        else:
            raise InputError(f"There is no answer '{name}'. They are called {', '.join(ids)}.")
    return {name: _as_text(answer) for name, answer in answers.items()}


def _as_text(answer: Any) -> str:
    if isinstance(answer, list | tuple | set):
        return ",".join(map(str, answer))
    return "" if answer is None else str(answer).strip()


def judge(variant: Variant, answers: Mapping[str, str], credit: Mapping[str, float]) -> Result:
    markers, credits = Markers(variant.key), {**CREDITS, **credit}
    numbers, parts = markers.mark(answers), []
    for part in variant.question.parts:
        marks = {}
        for field in part.fields:
            key, typed = variant.key.fields[field.id], answers.get(field.id, "")
            if typed and key.target and key.tolerance is None:
                found = numbers[field.id]
                mistakes, feedback = markers.in_own_words(field.id, found.mistakes, found.feedback)
                mark = Mark(found.verdict, inline(feedback), tuple(mistakes))
            else:
                mark = _mark(part, field, typed, markers)
            marks[field.id] = replace(mark, credit=credits[mark.verdict])
        earned = [mark.credit for mark in marks.values()]
        share = min(earned) if part.kind in ALL_OR_NOTHING else sum(earned) / len(earned)
        parts.append(PartResult(part.id, share * part.points, part.points, marks))
    return Result(variant.question, parts)


def _mark(part: Part, field: Field, typed: str, markers: Markers) -> Mark:
    key = markers.key.fields[field.id]
    if not typed:
        return Mark("blank")
    try:
        if field.type == "number":
            return _estimate(field, key, typed, markers)
        if field.type == "formula":
            return _formula(field, key, typed)
        return _chosen(key, _choices(part, field, typed))
    except InputError as error:
        return Mark("unreadable", str(error).partition("\n")[0])


def _wrong(wrongs: Sequence[Wrong], otherwise: str = "") -> Mark:
    mistakes = tuple(dict.fromkeys(wrong.mistake for wrong in wrongs if wrong.mistake))
    feedback: Spans = [span for wrong in wrongs for span in (" ", *wrong.feedback)][1:]
    return Mark("mistake" if mistakes else "wrong", inline(feedback or [otherwise]), mistakes)


def estimate_ranges(field: str, markers: Markers) -> list[tuple[float, float, Wrong | None]]:
    """For a number with a stated tolerance: the key's range, and then each wrong answer's."""
    key = markers.key.fields[field]
    assert key.target and key.tolerance is not None
    slack = key.tolerance + 1e-9 * max(abs(key.target.value), 1e-3)
    values = [key.target.value, *(value for _, value in markers.wrong_values(field))]
    return [(v - slack, v + slack, w) for v, w in zip(values, [None, *key.wrongs], strict=True)]


def _estimate(field: Field, key: FieldKey, typed: str, markers: Markers) -> Mark:
    reading = read_number(typed)
    if not isinstance(reading, Reading):
        raise InputError("Give one number.")
    value = reading.value * (100 if key.percent and reading.is_percentage else 1)
    for low, high, wrong in estimate_ranges(field.id, markers):
        if low <= value <= high:
            return _wrong([wrong]) if wrong else Mark("right")
    return Mark("wrong")


def wrong_points(field: Field, wrong: Wrong) -> list[dict[str, Any]]:
    return check_points(parse_arithmetic(wrong.answer), field.variables)


def _formula(field: Field, key: FieldKey, typed: str) -> Mark:
    tree = read_formula(typed, field.variables)
    if agrees(tree, key.points):
        return Mark("right")
    return _wrong([wrong for wrong in key.wrongs if agrees(tree, wrong_points(field, wrong))][:1])


def _choices(part: Part, field: Field, typed: str) -> set[str]:
    is_point = field.type == "point"
    numbers = rows_of(part.layout["plot"]) if is_point else range(1, len(field.options) + 1)
    chosen = {each.removesuffix(".0") for each in re.split(r"(?:[\s,;]|and)+", typed) if each}
    if not chosen <= set(map(str, numbers)) or (field.type != "several" and len(chosen) != 1):
        wanted = "the numbers of your choices" if field.type == "several" else "one number"
        raise InputError(f"Give {wanted}, from {min(numbers)} to {max(numbers)}.")
    return chosen


def _chosen(key: FieldKey, chosen: set[str]) -> Mark:
    right = set(key.answer.split(","))
    if chosen == right:
        return Mark("right")
    wrongs = [wrong for wrong in key.wrongs if wrong.answer in (chosen - right or right - chosen)]
    return _wrong(wrongs, MISSED if chosen < right else "")
