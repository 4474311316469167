"""The scripts, under Node: they pass ESLint, and their statistics are the package's."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from pytest import approx

import stepreg as sr
from book import BOOK, packages

pytestmark = pytest.mark.external

SCRIPT = """
import { fit, influence, meanAndSd } from "./statistics.js";
const points = JSON.parse(process.argv[1]);
const rows = points.map((each) => influence(fit(points), each));
console.log(JSON.stringify([fit(points), rows, meanAndSd(points.map(([x]) => x))]));
"""


def test_the_scripts_pass_eslint():
    packages.install(dev=True)
    subprocess.run([shutil.which("npm"), "run", "--silent", "lint"], cwd=BOOK, check=True)


@pytest.mark.parametrize("n", [4, 11, 100])
def test_the_statistics_are_the_packages(n):
    points = np.random.default_rng(n).uniform(-5, 20, size=(n, 2))
    command = ["node", "--input-type=module", "--eval", SCRIPT, json.dumps(points.tolist())]
    line, rows, x = json.loads(subprocess.check_output(command, cwd=BOOK / "static" / "figures"))
    fit = sr.fit(x=points[:, 0], y=points[:, 1])
    assert x == approx({"mean": fit.mean_x, "sd": fit.sd_x}, rel=1e-9)
    for name in ("b0", "b1", "r", "sxx", "sse"):
        assert line[name] == approx(fit.value(name), rel=1e-9)
    for ours, theirs in {
        "residual": "residual",
        "leverage": "leverage",
        "cooksD": "cooks_d",
    }.items():
        assert [row[ours] for row in rows] == approx(list(fit.observations[theirs]), rel=1e-9)
