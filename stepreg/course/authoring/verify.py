"""Trying an exercise on many seeds, as a careful colleague would before it is set."""

from __future__ import annotations

import math
import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from stepreg.course.authoring.exercise import Exercise
from stepreg.course.content import words
from stepreg.course.form import form_html
from stepreg.course.language.code import Code
from stepreg.course.markers import Markers
from stepreg.course.variant import Field, Part, Variant
from stepreg.errors import InputError

#: A way of guessing fails an exercise if it is this many standard errors better than chance.
LUCK = 3.5
#: With fewer seeds, that much luck would hide a choice that is right three times in four.
SEEDS_FOR_GUESSING = 100
#: Fewer seeds cannot show that something always happens.
LEAST_SEEDS = 3
#: A mistake that is this far from the key, as a share of it, must not get full marks.
DISTINCT = 0.02


@dataclass
class Findings:
    """`guesses` holds, for each way of guessing, its wins and the wins that chance would give."""

    faults: dict[str, str] = field(default_factory=dict)  #: each with the first seed to show it
    seconds: list[float] = field(default_factory=list)
    guesses: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    #: For each way of guessing, how much of its lead over chance comes from the part at each line.
    leads: dict[str, dict[int, float]] = field(default_factory=lambda: defaultdict(dict))

    def messages(self) -> list[str]:
        return [f"{fault} (seed {seed})" if seed else fault for fault, seed in self.faults.items()]


@dataclass
class Tally:
    tries: int = 0
    wins: float = 0
    expected: float = 0
    variance: float = 0

    def add(self, win: float, chance: float) -> None:
        self.tries, self.wins = self.tries + 1, self.wins + win
        self.expected, self.variance = self.expected + chance, self.variance + chance * (1 - chance)

    @property
    def beats_chance(self) -> bool:
        return self.wins > self.expected + LUCK * math.sqrt(self.variance) + 0.5

    def __str__(self) -> str:
        return f"{self.wins / self.tries:.0%} of the time, against {self.expected / self.tries:.0%}"


def verify(exercise: Exercise, seeds: Iterable[int | str], written: int = 10) -> Findings:
    """Solutions and forms are slow to make, so only the first `written` seeds have theirs made."""
    found = Findings()
    rights: dict[int, list[tuple[str, float]]] = defaultdict(list)
    clashes: dict[str, set[bool]] = defaultdict(set)
    for number, seed in enumerate(map(str, seeds)):
        try:
            start = time.process_time()
            variant = exercise.draw(seed)
            found.seconds.append(time.process_time() - start)
            variant = Variant.from_json(variant.to_json())
            for fault in _faults(exercise, variant, is_written=number < written):
                found.faults.setdefault(fault, seed)
            for fault, is_clash in _clashes(exercise, variant):
                clashes[fault].add(is_clash)
            _guess(variant, found, rights)
        except InputError as error:
            is_placed = str(error).startswith(str(exercise.path))
            found.faults.setdefault(str(error) if is_placed else f"{exercise.path}: {error}", seed)
            break
    if len(found.seconds) >= LEAST_SEEDS:
        found.faults |= {fault: "" for fault, seen in clashes.items() if seen == {True}}
    found.faults |= dict.fromkeys(_guessable(exercise, found, rights), "")
    return found


def _place(exercise: Exercise, line: int) -> Code:
    return Code("", str(exercise.path), line)


def _faults(exercise: Exercise, variant: Variant, is_written: bool) -> Iterator[str]:
    marks, markers = variant.check(variant.answers()).marks, Markers(variant.key)
    for part in variant.question.parts:
        place = _place(exercise, variant.key.lines[part.id])
        for each in part.fields:
            if marks[each.id].verdict not in ("right", "rounding"):
                yield str(place.fault(f"The key is marked '{marks[each.id].verdict}'."))
            for name in _wrongs_that_pass(variant, each, markers):
                yield str(place.fault(f"The wrong answer {name} gets full marks."))
    if is_written:
        variant.solution().to_html()
        variant.rules()
        form_html(variant.question)


def _wrongs_that_pass(variant: Variant, field: Field, markers: Markers) -> Iterator[str]:
    key = variant.key.fields[field.id]
    if not key.target:
        answers = [(f"'{wrong.answer}'", wrong.answer) for wrong in key.wrongs]
        is_choice = field.type != "formula"
        answers = [pair for pair in answers if not (is_choice and pair[1] in key.answer.split(","))]
        yield from (
            name
            for name, text in answers
            if variant.check({field.id: text}).marks[field.id].credit >= 1
        )
        return
    for mistake, value in markers.wrong_values(field.id):
        own = markers.own_wrongs(field.id).get(mistake)
        is_distinct = abs(value - key.target.value) > DISTINCT * abs(key.target.value)
        if math.isfinite(value) and is_distinct and key.tolerance is None:
            mark = markers.mark({field.id: f"{value:#.6g}"})[field.id]
            if mark.credit >= 1:
                yield f"'{own.answer.replace('`', '')}'" if own else mistake


def _clashes(exercise: Exercise, variant: Variant) -> Iterator[tuple[str, bool]]:
    """For each of the author's wrong numbers: a complaint, and whether it holds this time."""
    markers = Markers(variant.key)
    for name, key in variant.key.fields.items():
        own = markers.own_wrongs(name)
        near = [own.get(mistake) for mistake in markers.confusable(name)] if own else []
        for wrong in key.wrongs if key.target else []:
            answer = re.sub(r"`| in \d+", "", wrong.answer)
            complaint = (
                f"The wrong answer '{answer}' gets full marks: it is always too near the key."
            )
            place = _place(exercise, variant.key.lines[name[0]])
            yield str(place.fault(complaint)), wrong in near


def _longest(options: list[str]) -> set[int]:
    most = max(map(len, options))
    return {number for number, option in enumerate(options, 1) if len(option) == most}


_STRATEGIES: dict[str, Callable[[list[str]], set[int]]] = {
    "first": lambda options: {1},
    "longest": _longest,
}
_CURES = {
    "first": "Let the choices be shuffled, or the right one move.",
    "longest": "Lengthen a wrong choice, or move the right one's reasons to 'explain:'.",
}


def _guess(variant: Variant, found: Findings, rights: dict[int, list[tuple[str, float]]]) -> None:
    """A tie for the longest is settled at random. A sentence is won only by winning every gap."""
    for part in variant.question.parts:
        if part.kind == "point":
            chance = 1 / len(part.layout["plot"]["x"])
            rights[variant.key.lines[part.id]].append((variant.key.fields[part.id].answer, chance))
        if not part.fields[0].options:
            continue
        chance = math.prod(1 / len(each.options) for each in part.fields)
        for name, strategy in _STRATEGIES.items():
            wins = [_win(strategy(_texts(each)), variant, each) for each in part.fields]
            found.guesses[name].add(math.prod(wins), chance)
            leads, line = found.leads[name], variant.key.lines[part.id]
            leads[line] = leads.get(line, 0) + math.prod(wins) - chance
        rights[variant.key.lines[part.id]].append((_right_words(variant, part), chance))


def _texts(field: Field) -> list[str]:
    return [words(option) for option in field.options]


def _win(picked: set[int], variant: Variant, field: Field) -> float:
    return sum(str(number) == variant.key.fields[field.id].answer for number in picked) / len(
        picked
    )


def _right_words(variant: Variant, part: Part) -> str:
    """What a student could pass on to a friend: the right choices' words, less their numbers."""
    rights = [
        (_texts(each)[int(number) - 1], number)
        for each in part.fields
        for number in variant.key.fields[each.id].answer.split(",")
    ]
    masked = [
        re.sub(r"\d[\d.,]*\.\d+|\d\d+", "#", text) or f"plot {number}" for text, number in rights
    ]
    return " / ".join(sorted(masked) if part.kind == "several" else masked)


def _guessable(
    exercise: Exercise, found: Findings, rights: dict[int, list[tuple[str, float]]]
) -> Iterator[str]:
    for name, tally in found.guesses.items():
        if tally.beats_chance:
            message = f"Always picking the {name} choice wins {tally} by chance. {_CURES[name]}"
            line = max(found.leads[name], key=found.leads[name].__getitem__)
            yield str(_place(exercise, line).fault(message))
    for line, answers in rights.items():
        commonest, _ = Counter(text for text, _ in answers).most_common(1)[0]
        tally = Tally()
        for text, chance in answers:
            tally.add(text == commonest, max(chance, 1 / 2))
        if tally.beats_chance:
            message = (
                f"The same choice ('{commonest[:60]}') is right {tally} for a coin. Let the right "
                "choice depend on what is drawn."
            )
            yield str(_place(exercise, line).fault(message))
