import json
import os
import subprocess
import sys
from decimal import Decimal

import pytest
from fitting import MARKS_FILE

import stepreg as sr

WITHOUT_HEAVY_LIBRARIES = """
import sys
for name in ("pandas", "scipy", "matplotlib", "pydantic", "python_calamine"):
    sys.modules[name] = None
from stepreg.cli import main
sys.exit(main(sys.argv[1:]))
"""


def process(*arguments, code=WITHOUT_HEAVY_LIBRARIES, **environment):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)


def test_explain_as_json(run):
    status, out, _ = run("explain", MARKS_FILE, "marks ~ hours", "--json", "--null", "-1/2")
    result = json.loads(out)
    intercept = next(step for step in result["steps"] if step["name"] == "b0")
    assert status == 0
    assert intercept["substitution"] == "5.16667 - 1.22857 * 3.5"
    assert (intercept["exact"], intercept["shown"]) == ("13/15", "0.8667")
    assert [each["holds"] for each in result["identities"]] == [True] * 4


def test_fit_as_json_reports_the_rows_left_out(run, tmp_path):
    file = tmp_path / "gaps.csv"
    file.write_text("x,y\n1,2\n2,4\n,5\n4,4\n5,\n6,9\n", encoding="utf-8")
    result = json.loads(run("fit", file, "y ~ x", "--json")[1])
    assert (result["n"], result["dropped_rows"]) == (4, [3, 5])
    assert result["coefficients"][1]["estimate"] == pytest.approx(73 / 59)
    assert result["summary"]["r_squared"] == pytest.approx(5329 / 6313)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explian"], "Did you mean 'explain'"),
        (["explain", MARKS_FILE, "marks ~ huors"], "Did you mean 'hours'"),
        (["explain", "marks ~ hours", MARKS_FILE], "data comes before the formula"),
        (["explain", "cement", "heat ~ x1 + x2", "--at", "5"], "NAME=VALUE"),
        (["explain", MARKS_FILE, "marks ~ hours", "--row", "7"], "no row 7"),
        (["fit", MARKS_FILE], "give a formula"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(run, arguments, message):
    status, out, errors = run(*arguments)
    assert (status, out) == (2, "")
    assert message in errors


def test_the_data_file_is_never_overwritten(run, tmp_path):
    file = tmp_path / "marks.txt"
    file.write_bytes(MARKS_FILE.read_bytes())
    assert run("explain", file, "marks ~ hours", "-o", file)[0] == 2
    assert file.read_bytes() == MARKS_FILE.read_bytes()


@pytest.mark.parametrize("command", ["explain", "fit"])
def test_the_light_core_runs_on_a_windows_code_page(command):
    result = process(command, MARKS_FILE, "marks ~ hours", PYTHONIOENCODING="cp1252")
    assert (result.returncode, result.stderr) == (0, b"")
    assert "1.229" in result.stdout.decode("cp1252")
    assert b"?" not in result.stdout


def test_the_light_core_saves_a_page(tmp_path):
    result = process("explain", MARKS_FILE, "marks ~ hours", "-o", tmp_path / "working.html")
    assert result.returncode == 0
    assert "<math" in (tmp_path / "working.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("x", "y", "slope"), [(200, -200, "1.4e-400"), (-200, 200, "1.4e400")])
def test_json_holds_results_beyond_floats(x, y, slope):
    # Sxy/Sxx is 12.25/8.75 before the scales.
    xs, ys = [float(f"{v}e{x}") for v in (1, 2, 3, 5)], [float(f"{v}e{y}") for v in (1, 3, 2, 7)]
    fit = sr.fit(x=xs, y=ys)
    summary = json.loads(fit.summary().to_json(), parse_float=Decimal)
    working = json.loads(fit.explain("b1").to_json(), parse_float=Decimal)
    assert summary["coefficients"][1]["estimate"] == working["steps"][-1]["value"] == Decimal(slope)
    assert summary["summary"]["sst"] == Decimal(f"20.75e{2 * y}")


def test_the_residuals_show_no_f_but_an_undefined_f_is_seen():
    table = sr.fit("marks ~ hours", "study").anova()
    assert table.f.isna().tolist() == [False, True]
    assert "NaN" not in repr(table) + table.round(2)._repr_html_()
    assert "NaN" in repr(sr.fit(x=[1, 2, 3], y=[2, 4, 6]).anova())
