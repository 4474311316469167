"""A working exercise for an author to start from."""

import json
import os
from pathlib import Path
from string import Template

from stepreg.course.authoring.exercise import FORMAT
from stepreg.data import read_table
from stepreg.errors import InputError

_SIMULATED = """\
  n: 6
  x: distinct(1, 12)
  y: around(20 + 1.5 * x, 3)"""
_STARTER = Template("""\
---
format: $format
title: $title
data:
$data
model: $model
options: {row: 2}
---
Tell the story here: who measured what, and in which units.

{{ table() }}

## Find the slope of the least-squares line for predicting $y from $x.
number: b1
hint: Find the two means first.

## Find the intercept.
number: b0

## Find the residual of row 2.
number: residual

## Find a 95% confidence interval for the slope.
interval: b1
""")


def starter(path: Path, data: Path | None) -> str:
    """On simulated data, or on samples of the first two columns of numbers in a table."""
    title = _quoted(path.stem.replace("-", " ").replace("_", " ").capitalize())
    x, y, block = _sampled(path, data) if data else ("x", "y", _SIMULATED)
    model = " ~ ".join(name if name.isidentifier() else f"`{name}`" for name in (y, x))
    model = model if "`" not in model else _quoted(model)
    return _STARTER.substitute(format=FORMAT, title=title, data=block, model=model, x=x, y=y)


def _sampled(path: Path, data: Path) -> tuple[str, str, str]:
    table = read_table(data)
    columns = [column for column in map(table.column, table.names) if column.kind == "number"]
    if len(columns) < 2:
        raise InputError(f"{data} needs two columns of numbers to make an exercise from.")
    x, y = columns[:2]
    complete = int((~x.missing & ~y.missing).sum())
    source = Path(os.path.relpath(data, path.parent)).as_posix()
    return x.name, y.name, f"  source: {_quoted(source)}\n  n: {max(3, min(8, complete - 1))}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
