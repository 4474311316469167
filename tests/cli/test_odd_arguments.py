"""Arguments that fuzzing turned up."""

import pytest


@pytest.mark.parametrize("option", ["alpha", "level", "null", "alternative", "row"])
def test_a_very_long_option_gets_a_short_refusal(run, option):
    status, _, error = run("explain", "study", "marks ~ hours", f"--{option}", "9" * 5000)
    assert status == 2
    assert error.strip() == f"stepreg: {option} is too long: the limit is 200 characters."


def test_a_claim_may_start_with_a_minus_sign(run):
    assert run("prove", "-sse=ssr-sst")[0] == 0
