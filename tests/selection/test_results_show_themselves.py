import json

import pytest

import stepreg as sr

ODD = {
    "y <b>": [2, 4, 5, 4, 7, 9, 12, 30],
    "$x_1$ <i>": [1, 2, 3, 4, 5, 6, 7, 8],
    "z": [3, 1, 4, 1, 5, 9, 2, 6],
}
BOTH, ONE = "`y <b>` ~ .", "`y <b>` ~ . - z"
RESULTS = {
    "select": lambda: sr.select(BOTH, ODD, "stepwise", "p"),
    "best_subsets": lambda: sr.best_subsets(BOTH, ODD, best=2),
    "validate": lambda: sr.fit(BOTH, ODD).validate(ODD),
    "cross_validate": lambda: sr.fit(BOTH, ODD, weights="z").cross_validate(),
    "box_cox": lambda: sr.fit(BOTH, ODD).box_cox(),
    "huber": lambda: sr.huber(ONE, ODD),
    "logistic": lambda: sr.logistic("I(z > 3) ~ `$x_1$ <i>`", ODD),
    "lowess": lambda: sr.lowess(ONE, ODD),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_has_a_picture_and_data_and_keeps_odd_names_as_text(name):
    result = RESULTS[name]()
    assert "blocks" not in vars(result)
    page = result.to_html_fragment()
    assert "<figure" in page and "y <b>" not in page and "<i>" not in page
    assert "title" not in json.loads(result.to_json())
    assert "nan" not in result.to_text().split()
