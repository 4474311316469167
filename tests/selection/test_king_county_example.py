import pytest
from fitting import from_r
from selection_cases import king_county_example

#: As printed in the article, except yr_built and the degrees of freedom, which it misprints.
PUBLISHED = """
17 predictors, F and s: 559.7 0.1103
17 predictors, degrees of freedom: 17 2984
17 predictors, (Intercept): -2.521458e+01
VIF of sqft_lot_log: 7.382354
VIF of sqft_above: 5.394030
VIF of sqft_lot15_log: 7.087844
backward selection leaves out: long
forward selection leaves out: long
stepwise selection leaves out: long
13 predictors, F and s: 691.01 0.1127
13 predictors, R2 and adjusted R2: 0.7504 0.7493
13 predictors, test R2: 0.7644722
bedrooms, partial F and p: 3.6267 0.05695
zipcode and lat, partial F: 670.81
renovation: 0.0451 +10.9%
built a year later: -0.00186 -0.43%
row 15196, fit: 5.497991
row 15196, 95% confidence: 5.486249 5.509734
row 15196, 95% prediction: 5.276558 5.719425
Breusch-Pagan p: 1e-09
R2, zip code as a number and as a category: 0.750 0.853
"""


@pytest.mark.parametrize("line", PUBLISHED.strip().splitlines())
def test_the_example_prints_the_published_figure(line):
    assert line in king_county_example()[1].splitlines()


def test_the_example_prints_the_long_figures():
    printed = dict(line.split(": ") for line in king_county_example()[1].splitlines())
    r_squared = map(float, printed["17 predictors, R2 and adjusted R2"].split())
    assert list(r_squared) == pytest.approx([0.761253733821965, 0.75989358418221], abs=1e-14)
    r = from_r("r/king_county")["models"]["full_17"]["coefficients"]
    for name, estimate in zip(r["name"], r["estimate"], strict=True):
        assert printed[f"17 predictors, {name}"] == f"{estimate:.6e}"
