"""Influence, VIFs and the tests on residuals, against R's results."""

import numpy as np
import pytest
from fitting import from_r
from numpy.testing import assert_allclose
from selection_cases import fit_of, having, king_county

import stepreg as sr

R_NAMES = {
    "fitted": "fitted",
    "residual": "residual",
    "leverage": "hat",
    "standardized": "rstandard",
    "studentized": "rstudent",
    "cooks_d": "cooks",
    "dffits": "dffits",
    "covratio": "covratio",
}


def assert_matches(ours, theirs):
    assert_allclose(ours, np.array(theirs, dtype=float), rtol=1e-8, atol=1e-10)


def assert_same_influence(fit, expected, rows):
    """`rows` are R's numbers for the rows of the fit's table."""
    flags, table = fit.flags("r"), fit.observations

    def numbered(index):
        return [rows[row - 1] if rows else row for row in index]

    assert numbered(flags.index[flags.any(axis=1)]) == expected["flagged_rows"]
    for name in ("leverage", "cooks_d", "dffits", "covratio"):
        assert numbered(flags.index[flags[name]]) == expected["flagged_by"][R_NAMES[name]]
    for term, changes in fit.dfbetas().items():
        assert (
            numbered(changes.index[abs(changes) > 1]) == expected["flagged_by"][f"dfbetas:{term}"]
        )
    assert_matches(table.cooks_d.nlargest(5), expected["largest_cooks"]["cooks"])
    if each := expected.get("per_row"):
        assert numbered(table.index) == each["row"]
        for ours, theirs in R_NAMES.items():
            assert_matches(table[ours], each[theirs])
        for term, changes in fit.dfbetas().items():
            assert_matches(changes, each["dfbetas"][term])


def assert_same_vifs(fit, expected):
    table = fit.vif()
    assert list(table.index) == expected["term"]
    assert list(table.df) == expected["df"]
    assert_matches(table.vif, expected["gvif"])
    assert_matches(table.se_inflation, expected["gvif_adjusted"])
    assert_matches(1 / table.tolerance, expected["gvif"])


def assert_same_tests(fit, expected):
    for key, studentized in (("breusch_pagan", True), ("breusch_pagan_original", False)):
        if theirs := expected[key]:
            test = fit.breusch_pagan(studentized)
            assert_matches([test.statistic, test.df], [theirs["statistic"], theirs["df"]])
            assert test.p == pytest.approx(theirs["p"], rel=1e-6, abs=0)
    if theirs := expected["durbin_watson"]:
        assert_matches(fit.durbin_watson().statistic, theirs["statistic"])
        assert fit.durbin_watson().p == pytest.approx(theirs["p_greater"], abs=1e-7)
        two_sided = fit.durbin_watson(alternative="two-sided")
        assert two_sided.p == pytest.approx(theirs["p_two_sided"], abs=1e-7)
    if theirs := expected["shapiro_wilk"]:
        assert_matches(fit.shapiro_wilk().statistic, theirs["statistic"])
        assert fit.shapiro_wilk().p == pytest.approx(theirs["p"], abs=1e-5)


@pytest.mark.parametrize("name", having("influence"))
def test_influence(name, request):
    fit, case = fit_of(name, request)
    assert_same_influence(fit, case["influence"], case["rows"])


@pytest.mark.parametrize("name", having("vif"))
def test_vifs(name, request):
    fit, case = fit_of(name, request)
    assert_same_vifs(fit, case["vif"])


@pytest.mark.parametrize("name", having("tests"))
def test_tests_on_residuals(name, request):
    fit, case = fit_of(name, request)
    assert_same_tests(fit, case["tests"])


def test_king_county():
    expected, split = from_r("r/king_county"), sr.load("king_county_split")
    for name, model in expected["models"].items():
        if model["vif"]:
            assert_same_vifs(king_county(name), model["vif"])
    assert_same_tests(king_county("final_12"), expected["final"]["tests"])
    rows = list(split.row[split.set == "train"])
    assert_same_influence(king_county("after_vif_14"), expected["influence_after_vif_14"], rows)


def test_a_tiny_exact_durbin_watson_p_value_keeps_its_digits(request):
    fit, case = fit_of("lake_huron", request)
    expected = case["tests"]["durbin_watson"]["p_greater"]
    assert fit.durbin_watson().p == pytest.approx(expected, rel=1e-4, abs=0)
