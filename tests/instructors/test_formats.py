"""The files in formats/1 are of version 1. Never change them: add a folder for the next."""

import json
import shutil
from pathlib import Path

import pytest
from classroom import read_rows, write

from stepreg.course.assignments.settings import read_assignment
from stepreg.course.grading.grading import grade
from stepreg.errors import InputError

SAMPLES = Path(__file__).parent / "formats" / "1"
ANSWERS = SAMPLES / "hw1-007-answers.json"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SAMPLES, tmp_path / "hw1")


def test_an_assignment_file_opens():
    settings = read_assignment(SAMPLES / "hw1.yaml").settings
    assert settings.exercises[0].points == 10 and settings.credit == {"imprecise": 0.75}


def test_a_record_its_variants_an_answer_file_and_overrides_are_graded_with_no_exercise(folder):
    grade(folder, [ANSWERS], solutions=True)
    (row,) = read_rows(folder / "results" / "grades.csv")
    assert [row[name] for name in ("q1a", "q1b", "q1c", "score")] == ["2.5", "1", "5", "8.5"]


def test_a_later_format_asks_for_an_upgrade(folder):
    file = folder / "private" / "assignment.json"
    write(file, json.dumps(json.loads(file.read_bytes()) | {"format": 2}))
    with pytest.raises(InputError, match="newer stepreg"):
        grade(folder, [ANSWERS])
