"""Finding the totals and notes below a table, which must not be taken for data."""

import math
import re
from collections.abc import Sequence

from stepreg.data.cells import quoted, read_number
from stepreg.data.header import Row, Shape, is_number, is_word
from stepreg.errors import InputError

_TOTAL = (
    r"(?:grand |overall )?totals?|sums?|[σ∑]|summe|gesamt|insgesamt|somme|suma|soma|totale|totaal"
    r"|итого|всего|合计|总计|合計|합계"
)
_MEAN = r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|media|promedio|all|overall"
_OTHER = r"median|min(?:imum)?|max(?:imum)?|count|n|sd|st(?:andard|d)?\.? ?dev\w*|std|var(?:iance)?"
_IS_TOTAL = re.compile(rf"(?:{_TOTAL}) ?[:=.]?")
_IS_SUMMARY = re.compile(rf"(?:{_TOTAL}|{_MEAN})(?:[ :=.].*)?|(?:{_OTHER}) ?[:=.]?")
_IS_NOTE = re.compile(r"(?:sources?|notes?|quelle|fuente)\b.*:|[#*†©] |\*\w|\(\d+ rows", re.I)
LONGEST_FOOTER = 30


def footer_length(body: Sequence[Sequence[str]], tail: Sequence[Row], shape: Shape) -> int:
    """How many of the body's last rows, given again as `tail`, are not data."""
    start = len(tail)
    while start > 1 and (_is_note(tail, start - 1, shape) or _is_labelled(tail[start - 1])):
        start -= 1
    data = body[: len(body) - len(tail) + start]
    if start > 1 and _is_bare_total(tail[start - 1], data[:-1], shape):
        return len(tail) - start + 1
    for place in range(start, len(tail)):
        above = body[: len(body) - len(tail) + place]
        if _is_note(tail, place, shape) or _is_summary(tail[place:], above, shape):
            return len(tail) - place
    return 0


def _is_labelled(row: Row) -> bool:
    return bool(_IS_SUMMARY.fullmatch(row.first.lower()))


def _is_note(tail: Sequence[Row], place: int, shape: Shape) -> bool:
    """Whether a row is a remark. A lone name is not: it may be a row with its values missing."""
    row = tail[place]
    if not is_word(row.first) or any(is_number(row[at]) for at in shape.numeric[1:]):
        return False
    if _IS_NOTE.match(row.text):
        return not any(is_number(row[at]) for at in shape.numeric)
    apart = row.line > tail[place - 1].line + 1
    alone = len(shape.busy) > 1 and len(row.filled) == 1
    if row.filled[0] in shape.numeric:
        return (alone and (apart or " " in row.first)) or (apart and row.text.count(" ") >= 3)
    return alone and apart and row.first.count(" ") >= 3


def _is_summary(rows: Sequence[Row], above: Sequence[Sequence[str]], shape: Shape) -> bool:
    """Whether a labelled row sums up those above. Max may be a person, and Total a company."""
    row = rows[0]
    place, label = row.filled[0], row.first.lower()
    numbers = [at for at in shape.numeric if is_number(row[at])]
    if not shape.numeric or any(cells[place:][:1] == [row.cells[place]] for cells in above):
        return False
    if place in shape.numeric or (not numbers and _IS_TOTAL.fullmatch(label)):
        return True
    if label in ("min", "max"):
        return {"min", "max"} <= {later.first.lower() for later in rows}
    if any(_sums_up(row[at], _numbers(above, at)) for at in numbers):
        return True
    if _IS_TOTAL.fullmatch(label):
        raise InputError(
            f"Line {row.line} is labelled {quoted(row.first)}, but its numbers are not the sums of "
            "the rows above. Delete it if it is not an observation, or give it another label."
        )
    return sum(map(_is_labelled, rows)) > 1 or (label == "median" and bool(numbers))


def _is_bare_total(row: Row, above: Sequence[Sequence[str]], shape: Shape) -> bool:
    """Whether a row without a label holds the columns' sums, beyond any coincidence."""
    if not set(row.filled) <= set(shape.numeric):
        return False
    if len(row.filled) < 2 and len(shape.busy) < 2:
        return False
    fewest = 5 if len(row.filled) == len(shape.busy) else 3
    return all(_is_sum(row[place], above, place, fewest) for place in row.filled)


def _is_sum(cell: str, above: Sequence[Sequence[str]], place: int, fewest: int) -> bool:
    # A glance at a few rows rules out nearly every table, however long.
    totals = [abs(total) for total in _values(cell)]
    glance = next(iter(_numbers(above[-50:], place)))
    if sum(map(bool, glance)) < fewest or not any(t >= abs(sum(glance)) * 0.999 for t in totals):
        return False
    return any(
        math.isclose(total, sum(column), rel_tol=1e-9) and abs(total) > max(map(abs, column))
        for total in _values(cell)
        for column in _numbers(above, place)
        if column
    )


def _sums_up(cell: str, readings: list[list[float]]) -> bool:
    """Whether a cell is a column's sum or mean, as far as its digits go."""
    decimals = re.search(r"[.,](\d+)\D*$", cell)
    rounding = 0.51 * 10.0 ** -len(decimals[1]) if decimals else 0.51
    return any(
        math.isclose(value, sum(column) / divisor, rel_tol=1e-3, abs_tol=rounding)
        for value in _values(cell)
        for column in filter(None, readings)
        for divisor in (1, len(column))
    )


def _values(cell: str) -> list[float]:
    number = read_number(cell)
    return [float(reading) for reading in number.readings.values()] if number else []


def _numbers(rows: Sequence[Sequence[str]], place: int) -> list[list[float]]:
    """A column's numbers, read with a decimal point and again with a decimal comma."""
    columns = [values for cells in rows if place < len(cells) if (values := _values(cells[place]))]
    return [[values[0] for values in columns], [values[-1] for values in columns]]
