"""Arguments that fuzzing turned up."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize("option", ["alpha", "level", "null", "alternative", "row"])
def test_a_very_long_option_gets_a_short_refusal(run, option):
    status, _, error = run("explain", "study", "marks ~ hours", f"--{option}", "9" * 5000)
    assert status == 2
    assert option in error
    assert len(error) < 200


def test_a_claim_may_start_with_a_minus_sign(run):
    assert run("prove", "-sse=ssr-sst")[0] == 0


@pytest.mark.parametrize(("formula", "k"), [("heat ~ 1", 0), ("heat ~ x1 + x2", 2)])
def test_a_total_of_x_needs_one_predictor(run, formula, k):
    status, _, error = run("explain", "cement", formula, "sum_xy")
    assert status == 2
    assert f"one predictor, and this has {k}" in error


def test_a_wrong_count_is_judged_when_the_right_one_is_zero(run):
    status, out, _ = run("check", "cement", "heat ~ 1", "df_model=20.3", "--json")
    assert status == 1
    assert '"wrong"' in out


def test_a_reader_may_stop_early():
    command = [sys.executable, "-m", "stepreg", "prove"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
