"""Drawing the variants of an export."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from functools import partial

from stepreg.course.assignments.settings import Assignment
from stepreg.course.assignments.sharing import each
from stepreg.course.assignments.store import seed_for
from stepreg.course.lms.gaps import Task, tasks_of
from stepreg.course.variant import Question
from stepreg.errors import InputError

MAX_VARIANTS = 500


@dataclass(frozen=True)
class Version:
    """One variant of one exercise. Both are counted from 1."""

    exercise: int
    number: int
    question: Question
    tasks: list[Task]

    @property
    def title(self) -> str:
        return f"{self.exercise}. {self.question.title}"


def draw_versions(assignment: Assignment, count: int, secret: str = "") -> list[Version]:
    """Exercise by exercise. Without a secret, no one can draw the same variants again."""
    if not 1 <= count <= MAX_VARIANTS:
        raise InputError(f"Ask for 1 to {MAX_VARIANTS} variants.")
    places = [(e + 1, n + 1) for e in range(len(assignment.exercises)) for n in range(count)]
    job = partial(_version, assignment, secret or secrets.token_hex(32))
    return each(job, places, "Drawing variants", workers=1)


def _version(assignment: Assignment, secret: str, place: tuple[int, int]) -> Version:
    exercise, number = place
    variant = assignment.exercises[exercise - 1].draw(seed_for(secret, str(number), exercise))
    tasks = tasks_of(variant, assignment.points[exercise - 1], assignment.settings.credit)
    return Version(exercise, number, variant.question, tasks)
