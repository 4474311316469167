"""The bundled data sets, and the command that lists them."""

import json

import pandas as pd
import pytest

from stepreg.data import DATASETS, load, read_table

PUBLISHED = [name for name, data in DATASETS.items() if not data.simulated and name != "statecrime"]


@pytest.mark.parametrize("data", DATASETS.values(), ids=DATASETS)
def test_the_catalogue_describes_the_data(data):
    table = read_table(data.name)
    assert (len(table), table.names, table.notes) == (data.rows, tuple(data.columns), ())
    assert data.credit and data.licence
    assert data.simulated == data.description.startswith("Simulated")


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_data_equals_its_source(name, reference):
    (path,) = (reference / "data").glob(f"{name}.csv*")
    expected = pd.read_csv(path, dtype={"id": str})
    pd.testing.assert_frame_equal(load(name), expected, rtol=1e-13, atol=0)


def test_statecrime_has_its_known_correlation():
    states = load("statecrime")
    assert states["poverty"].corr(states["hs_grad"]) == pytest.approx(-0.74, abs=0.01)


def test_units_come_with_the_table():
    assert read_table("cars").take([0]).units == {"speed": "mph", "dist": "feet"}


def test_the_command_lists_and_describes(run):
    assert all(name in run("data")[1] for name in DATASETS)
    assert "Ezekiel" in run("data", "cars")[1]
    assert json.loads(run("data", "cars", "--json")[1])["columns"]["dist"]["unit"] == "feet"
    status, _, message = run("data", "car")
    assert status == 2 and "Did you mean 'cars'" in message


def test_the_command_saves_but_never_over_other_data(run, tmp_path):
    path = tmp_path / "a.csv"
    assert run("data", "cars", "-o", path)[0] == run("data", "cars", "-o", path)[0] == 0
    assert run("data", "stars", "-o", path)[0] == 2
    assert pd.read_csv(path).equals(load("cars"))
