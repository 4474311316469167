import tracemalloc

import numpy as np
import pandas as pd
import pytest
from fitting import from_r
from numpy.testing import assert_allclose
from selection_cases import (
    AWKWARD_FORMULAS,
    awkward_table,
    fit_of,
    having,
    king_county,
    king_county_example,
)

import stepreg as sr

RARE = {"x": [1, 2, 3, 4, 5, 6, 7, 8], "g": list("aaabbbcc"), "y": [2, 4, 5, 4, 7, 9, 3, 8]}


def refitted(model, left_out):
    """The coefficients without some rows, by a fresh least-squares fit."""
    design = model.design
    root = np.sqrt(design.weights if design.weights is not None else np.ones(model.n)) * ~left_out
    return np.linalg.lstsq(root[:, None] * design.matrix, root * design.y)[0]


@pytest.mark.parametrize("name", having("press"))
def test_press_matches_r(name, request):
    fit, case = fit_of(name, request)
    assert fit.leave_one_out().press == pytest.approx(case["press"], rel=1e-8)


@pytest.mark.parametrize("name", from_r("r/king_county")["models"])
def test_king_county_press_and_test_errors_match_r(name):
    fit, r = king_county(name), from_r("r/king_county")["models"][name]
    found = fit.validate(king_county_example()[0]["test"])
    assert [found.r_squared, found.rmse, found.mae] == pytest.approx(
        [*r["test"].values()], rel=1e-8
    )
    assert fit.leave_one_out().press == pytest.approx(r["press"], rel=1e-8)


@pytest.mark.parametrize("formula", AWKWARD_FORMULAS)
@pytest.mark.parametrize("weights", [None, "w"])
def test_folds_agree_with_fresh_fits(formula, weights):
    fit = sr.fit(formula, awkward_table(5), weights=weights)
    labels, design = np.arange(40) % 7, fit.model.design
    expected = np.empty(40)
    for fold in (labels == label for label in range(7)):
        expected[fold] = design.matrix[fold] @ refitted(fit.model, fold)
    found = fit.cross_validate(labels)
    assert_allclose(found.predictions.predicted, expected, rtol=1e-9)
    mse = np.average((design.y - expected) ** 2, weights=design.weights)
    assert found.rmse == pytest.approx(mse**0.5, rel=1e-9)


def test_random_folds_are_even_repeatable_and_at_most_one_a_row():
    fit = sr.fit("heat ~ x1", "cement")
    assert sorted(fit.cross_validate(5).folds.n) == [2, 2, 3, 3, 3]
    assert fit.cross_validate(5).rmse == fit.cross_validate(5).rmse != fit.cross_validate(5, 1).rmse
    assert fit.cross_validate(20).rmse == pytest.approx(fit.leave_one_out().rmse, rel=1e-12)


def test_a_holdout_is_a_fit_to_the_other_rows():
    cars = sr.load("cars")
    found = sr.fit("dist ~ speed", cars).holdout(0.3)
    test = cars.iloc[found.predictions.index - 1]
    train = cars.drop(test.index)
    line = np.polyfit(train.speed, train.dist, 1)
    assert found.n == 15
    assert_allclose(found.predictions.predicted, np.polyval(line, test.speed), rtol=1e-10)
    assert found.training_rmse == pytest.approx(np.std(train.dist - np.polyval(line, train.speed)))


def test_a_category_that_only_its_own_fold_has_is_not_predicted():
    fit, labels = sr.fit("y ~ x + g", RARE), [1, 2, 3, 1, 2, 3, 1, 1]
    found = fit.cross_validate(labels)
    assert found.skipped == [7, 8] and found.n == 6
    assert "leave out rows 7 and 8" in found.to_text(width=300)
    expected = fit.model.design.matrix @ refitted(fit.model, np.equal(labels, 1))
    assert_allclose(found.predictions.predicted[[1, 4]], expected[[0, 3]], rtol=1e-10)


@pytest.mark.parametrize(
    ("term", "old", "new"),
    [("g", list("aaabbbcc"), ["a", "z", "b"]), ("C(g)", [1, 1, 1, 2, 2, 2, 3, 3], [1, 9, 2])],
)
def test_a_test_set_passes_over_unseen_categories_and_gaps(term, old, new):
    found = sr.fit(f"y ~ {term}", RARE | {"g": old}).validate({"g": new, "y": [5, 1, None]})
    assert found.skipped == [2, 3] and found.rmse == pytest.approx(5 - 11 / 3)
    assert "category is not among" in found.to_text(width=300)


def test_a_test_row_that_breaks_a_dependency_is_called_an_extrapolation():
    table = awkward_table(0)
    test = {"y": [20, 20], "a": [10, 10], "b": [15, 15], "total": [25, 20]}
    text = sr.fit("y ~ a + b + total", table).validate(test).to_text()
    assert "nothing like row 2 of" in " ".join(text.split())


def test_leverage_1_leaves_press_and_the_jackknife_undefined(request):
    fit, case = fit_of("anscombe_4", request)
    found = fit.leave_one_out()
    assert case["press"] is None and np.isnan(found.press) and found.skipped == [8]
    assert "leverage is 1" in found.to_text(width=300)
    with pytest.raises(sr.InputError, match="Row 8 has leverage 1"):
        fit.jackknife()


@pytest.mark.parametrize("far", [1e5, 1e8])
def test_leverage_just_below_1_keeps_its_digits(far):
    found = sr.fit(x=[1, 2, 3, 4, far], y=[1, 3, 2, 5, 0]).leave_one_out()
    assert found.predictions.predicted[5] == pytest.approx(1.1 * far, rel=1e-6)


@pytest.mark.parametrize("weights", [None, "1 / speed"])
def test_the_jackknife_agrees_with_fresh_fits(weights):
    fit = sr.fit("dist ~ speed", "cars", weights=weights)
    estimates = np.array([refitted(fit.model, row) for row in np.eye(50, dtype=bool)])
    found, mean = fit.jackknife(), estimates.mean(axis=0)
    assert_allclose(found.estimates, estimates, rtol=1e-10)
    assert_allclose(found.table.se, np.sqrt(49 / 50 * ((estimates - mean) ** 2).sum(0)), rtol=1e-9)
    assert_allclose(found.table.bias, 49 * (mean - [fit.b0, fit.b1]), rtol=1e-7)


@pytest.mark.parametrize("name", having("boxcox"))
def test_box_cox_matches_r(name, request):
    fit, case = fit_of(name, request)
    found, r = fit.box_cox(), case["boxcox"]
    expected = [r["lambda"], r["lower_95"], r["upper_95"]]
    assert_allclose([found.power, found.lower, found.upper], expected, atol=1e-5, rtol=0)
    assert list(found.profile.index) == r["grid"]["lambda"]
    assert_allclose(np.diff(found.profile.log_likelihood), np.diff(r["grid"]["log_lik"]), rtol=1e-8)


@pytest.mark.parametrize(
    ("power", "response"),
    [(1, "y"), (0.5, "sqrt(y)"), (0, "log(y)"), (-1, "I(1/y)"), (-0.5, "I(y^-0.5)"), (2, "I(y^2)")],
)
def test_box_cox_finds_the_power_that_made_the_data(power, response):
    x = np.linspace(1, 5, 60)
    z = x + np.random.default_rng(1).normal(0, 0.1, 60)
    found = sr.fit(x=x, y=z ** (1 / power) if power else np.exp(z)).box_cox()
    assert found.suggested == power and response in found.to_text()
    assert found.fit.b1 == pytest.approx(np.polyfit(x, z, 1)[0], rel=1e-9)


@pytest.mark.parametrize(
    ("formula", "call", "message"),
    [
        ("I(y - 2) ~ x", lambda fit: fit.box_cox(), "positive response.* row 1"),
        ("y ~ 0 + x", lambda fit: fit.box_cox(), "intercept"),
        ("y ~ x", lambda fit: fit.cross_validate(1), "from 2 up"),
        ("y ~ x", lambda fit: fit.cross_validate([1, 2]), "8 rows"),
        ("y ~ x", lambda fit: fit.cross_validate(seed=-1), "seed"),
        ("y ~ x", lambda fit: fit.holdout(25), "between 0 and 1"),
        ("y ~ x", lambda fit: fit.validate({"x": [1]}), "value for y"),
        ("y ~ g", lambda fit: fit.validate({"g": ["z"], "y": [1]}), "No row can be predicted"),
        ("y ~ g", lambda fit: fit.cross_validate(RARE["g"]), "No row can be predicted"),
    ],
)
def test_bad_requests_say_what_to_do(formula, call, message):
    with pytest.raises(sr.InputError, match=message):
        call(sr.fit(formula, RARE))


def test_memory_grows_with_the_rows_and_not_with_their_square():
    n = 20_000
    table = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (n, 3)), columns=list("yab"))
    fit = sr.fit("y ~ a + b", table)
    sr.fit("dist ~ speed", "cars").box_cox()  # so that importing SciPy is not counted
    tracemalloc.start()
    fit.leave_one_out(), fit.cross_validate(2), fit.jackknife(), fit.box_cox()
    sr.select(fit), sr.best_subsets(fit), sr.huber(fit), sr.lowess("y ~ a", table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * n


@pytest.mark.parametrize("power", [-170, 170])
def test_the_working_holds_where_squares_are_beyond_floats(power):
    """By hand, without the power of ten: PRESS = 8.548, so RMSE = 1.194."""
    y = [float(f"{each}e{power}") for each in (2, 4, 5, 4, 7, 9)]
    text = " ".join(sr.fit(x=[1, 2, 3, 4, 5, 6], y=y).leave_one_out().to_text().split())
    assert f"8.548e{2 * power} / 6) ≈ 1.194e{power}" in text


def test_folds_may_be_named_by_a_column():
    fit = sr.fit("y ~ x", RARE)
    assert list(fit.cross_validate("g").folds.n) == [3, 3, 2]
    assert fit.cross_validate("g").rmse == fit.cross_validate(RARE["g"]).rmse


def test_box_cox_says_when_its_power_reverses_the_order():
    x = np.arange(1, 21)
    assert "reverses" in str(sr.fit("y ~ x", {"x": x, "y": 1 / (x + np.sin(x) / 9)}).box_cox())
    assert "reverses" not in str(sr.fit("dist ~ speed", "cars").box_cox())
