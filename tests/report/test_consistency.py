import numpy as np
import pytest
from fitting import prose

import stepreg as sr
from stepreg.document.characters import spelt


@pytest.fixture(scope="module")
def skewed():
    """A report on many rows with skewed errors, five predictors and one gap."""
    random = np.random.default_rng(1)
    data = dict(zip("abcde", random.normal(size=(5, 300)), strict=True))
    data["y"] = data["a"] + random.exponential(size=300)
    data["b"][0] = np.nan
    return sr.fit("y ~ .", data).report(select=True, holdout=0.25)


def test_step_6_does_not_doubt_the_tests_that_step_5_trusts(skewed):
    assert skewed.conditions.concerns == ("skew",)
    assert "little affected" in prose(skewed) and "rough at best" not in prose(skewed)
    assert "rough at best" in prose(sr.fit("level ~ year", "lake_huron").report(order="year"))


def test_text_has_no_latex_and_no_repeated_note(skewed):
    assert "\\" not in prose(skewed)
    assert prose(skewed).count("1 of 300 rows left out") == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["leave_one_out", "holdout", "cross_validate"])
def test_validation_of_a_huge_response(method):
    cars = sr.load("cars")
    fits = [sr.fit("dist ~ speed", cars.assign(dist=cars.dist * scale)) for scale in (1, 1e160)]
    usual, huge = (getattr(fit, method)() for fit in fits)
    assert (huge.rmse / 1e160, huge.r_squared) == pytest.approx((usual.rmse, usual.r_squared))
    assert "typically missed" in prose(huge)
    errors = [fit.jackknife().table.se for fit in fits]
    assert list(errors[1] / 1e160) == pytest.approx(list(errors[0]))


@pytest.mark.parametrize(
    ("symbols", "spelling"),
    [
        ("Σ(a)·e = 0", "sum((a)*e) = 0"),
        ("√(Σ(a − b)(c − d)) / 2", "sqrt(sum((a - b)(c - d))) / 2"),
        ("Σ(a − b)², so Σ(a).", "sum((a - b)^2), so sum(a)."),
        ("(Σ(a))·e", "(sum(a))*e"),
        ("Σ(a", "sum(a"),
    ],
)
def test_a_sum_in_ascii_holds_its_whole_summand(symbols, spelling):
    assert spelt(symbols, "ascii") == spelling
