import html
import re

import numpy as np
import pytest
from classroom import HOMEWORK, LINE, write
from lms_readers import read_canvas, read_moodle

AWKWARD = r"""---
format: 1
title: A <b> & "c" / d
data: {x: [1, 2, 3, 4, 5], y: [2, 4, 5, 4, 20]}
model: y ~ x
---
Not a gap: {1:NUMERICAL:=3} or {#1}. {{ scatter() }}

## Which holds?
- [x] =50% of $S_{xx} < \{a\}$ ~ #1 <i> &
- [ ] %100% none
  why: Not $\frac{a}{b}$ ~ #2 <i>.
## Pick the primes.
choose: several
- [x] two
- [x] three
- [ ] four
  why: It is even.
## Complete it.
sentence: The line [[goes]].
gap: goes
- [x] rises
- [ ] falls
  why: Look again.
## Which point is furthest above the line?
point: which_max(residuals)
## Write the line.
formula: b0 + b1 * x
## Find the slope in thousandths of a per cent.
number: b1 / 100000
"""


@pytest.fixture
def export(tmp_path, run):
    def exported(to, exercise=LINE, homework=HOMEWORK, options=("--variants", 3)):
        write(tmp_path / "line.md", exercise)
        file = tmp_path / {"moodle": "out.xml", "canvas": "out.zip"}[to]
        assignment = write(tmp_path / "hw1.yaml", homework)
        status, _, err = run("export", assignment, "--to", to, "-o", file, "--seed", "s", *options)
        assert status == 0, err
        return (read_moodle if to == "moodle" else read_canvas)(file)

    return exported


def line_of(question):
    """The slope and the intercept, from the file of data that the question links to."""
    (table,) = (content for name, content in question.files.items() if name.endswith(".csv"))
    return np.polyfit(*np.loadtxt(table.decode().splitlines(), delimiter=",", skiprows=1).T, 1)


def place_of(start, options):
    return str(next(n for n, text in enumerate(options, 1) if start in text))


def in_moodle(start, gap):
    return place_of(start, [text for _, text, _ in gap.answers])


def in_canvas(start, question):
    return place_of(start, [e.text for e in question.item.findall(".//response_label//mattext")])


def test_moodle_scores_each_variant_on_its_own_data(export):
    questions = export("moodle")
    assert {q.category for q in questions} == {"$course$/top/Homework 1/1. Fertiliser"}
    assert len({q.text for q in questions}) == 3
    for question in questions:
        slope, intercept = line_of(question)
        up, down = (in_moodle(word, question.gaps[2]) for word in ("Up", "Down"))
        assert question.score([f"{slope:.4g}", f"{intercept:.4g}", up]) == 1
        assert question.score([f"{slope * 1.2}", f"{intercept:.4g}", down]) == 0.25
        credit, feedback = question.gaps[0].respond(f"{-slope:.4g}")
        assert credit == 0 and "sign" in feedback and "(kg per g) {#1}" in question.text
        assert r"\(b_1\)" in question.solution.replace("b_{1}", "b_1")


def test_credit_rules_reach_both_systems(export):
    strict = HOMEWORK + "credit: {rounding: 0.3}"
    question = export("moodle", homework=strict)[0]
    assert question.gaps[0].respond(str(line_of(question)[0] * 1.008))[0] == 0.3
    for homework, earned in ((strict, 0), (HOMEWORK, 1)):
        question = export("canvas", homework=homework)["Homework 1"][0][0]
        assert question.score(str(line_of(question)[0] * 1.008)) == earned


def test_canvas_questions_each_carry_their_own_data(export):
    slopes, intercepts, choices = export("canvas")["Homework 1"]
    assert [group[0].points for group in (slopes, intercepts, choices)] == [2.5, 2.5, 5]
    assert "(kg per g)" in slopes[0].text
    assert len(slopes) == len(intercepts) == len(choices) == 3
    for which, group in enumerate((slopes, intercepts)):
        for question in group:
            value = line_of(question)[which]
            assert question.score(f"{value:.4g}") == 1
            assert [question.score(f"{value * by:.4g}") for by in (-1, 10, 1.2)] == [0, 0, 0]
    assert [[q.score(in_canvas(w, q)) for w in ("Up", "Down")] for q in choices] == [[1, 0]] * 3


def test_separate_canvas_quizzes_keep_a_variant_together(export):
    quizzes = export("canvas", options=("--variants", 2, "--separate"))
    assert list(quizzes) == ["Homework 1, version 1", "Homework 1, version 2"]
    data = [{name for (question,) in quiz for name in question.files} for quiz in quizzes.values()]
    assert [len(each) for each in data] == [1, 1] and data[0] != data[1]


def test_canvas_mixes_only_variants_with_the_same_parts(export):
    sometimes = LINE.replace("hint: Divide two sums.", "when: mean_x > 15")
    groups = export("canvas", sometimes, options=("--variants", 9))["Homework 1"]
    assert sum(group[0].points for group in groups) == pytest.approx(10, rel=1e-5)
    assert {len(group) for group in groups} <= {5, 6, 7, 8}


def formula_value(text):
    """The line through the awkward exercise's data is -3.8 + 3.6x."""
    return f"{-3.8 + 3.6 * float(re.search(r'its value at x = ([0-9.]+),', text)[1]):.4g}"


def test_every_kind_of_part_and_awkward_text_in_moodle(export):
    (question,) = export("moodle", AWKWARD, options=("--variants", 1))
    choice, several, menu, *_ = question.gaps
    primes = f"{in_moodle('two', several)},{in_moodle('three', several)}"
    chosen = [in_moodle("=50%", choice), primes, in_moodle("rises", menu)]
    assert question.score([*chosen, "5", formula_value(question.text), "0.000036"]) == 1
    wrong = [in_moodle("%100%", choice), in_moodle("four", several), in_moodle("falls", menu)]
    assert question.score([*wrong, "4", "99", "0"]) == 0
    right = choice.answers[int(chosen[0]) - 1][1]
    assert "<i>" not in right
    assert (
        html.unescape(re.sub("</?span.*?>", "", right)) == r"=50% of \(S_{xx} < \{a\}\) ~ #1 <i> &"
    )
    assert r"\(\frac{a}{b}\)</span> ~ #2 &lt;i&gt;." in choice.respond(wrong[0])[1]
    assert "{1:NUMERICAL:=3}" in html.unescape(question.text) and question.text.count("{#1}") == 1
    assert [content[:4] for content in question.files.values()] == [b"\x89PNG"] * 2
    assert question.category.count("/") == 3


def test_every_kind_of_part_and_awkward_text_in_canvas(export):
    quiz = export("canvas", AWKWARD, options=("--variants", 1))["Homework 1"]
    choice, several, menu, point, formula, tiny = (group[0] for group in quiz)
    two, three, four = (in_canvas(word, several) for word in ("two", "three", "four"))
    assert [several.score(c) for c in (f"{two},{three}", two, f"{two},{four}")] == [1, 0.5, 0]
    assert [choice.score(in_canvas(word, choice)) for word in ("=50%", "%100%")] == [1, 0]
    assert [menu.score(in_canvas(word, menu)) for word in ("rises", "falls")] == [1, 0]
    assert [point.score("5"), point.score("4"), formula.score(formula_value(formula.text))] == [
        1,
        0,
        1,
    ]
    assert "by 100,000" in tiny.text and [tiny.score("3.6"), tiny.score("0")] == [1, 0]
    assert choice.title.startswith('1. A <b> & "c" / d') and "<i> &" not in choice.text


@pytest.mark.parametrize(
    "options", [("canvas", "-o", "a.xml"), ("moodle", "-o", "a.xml", "--variants", "0")]
)
def test_bad_options_write_nothing(tmp_path, run, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "line.md", LINE)
    assert run("export", write(tmp_path / "hw1.yaml", HOMEWORK), "--to", *options)[0] == 2
    assert not (tmp_path / "a.xml").exists()
