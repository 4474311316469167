"""Shortcuts for the tests of models."""

import json
from pathlib import Path

from stepreg.data import read_table
from stepreg.model import build_model

REFERENCE = Path(__file__).parent / "reference"


def model_of(formula, data, weights=None):
    return build_model(formula, read_table(data), weights)


def reference_json(name):
    return json.loads((REFERENCE / name).read_text(encoding="utf-8"))
