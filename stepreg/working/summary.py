"""A fit at a glance: the coefficient table and the figures for the whole model."""

from __future__ import annotations

import math
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from stepreg.algebra.decimals import decimal, p_value
from stepreg.document import Block, Document, Heading, Note, Table
from stepreg.document.json_text import json_number
from stepreg.formulas import Question
from stepreg.formulas.graph import numbered
from stepreg.model import Model
from stepreg.working.result_tables import COEFFICIENT_COLUMNS, anova_table, coefficient_table

if TYPE_CHECKING:
    import pandas as pd

COUNTS = ("n", "k", "df_model", "df_residual", "df_total")
MEASURES = ("sst", "ssr", "sse", "msr", "mse", "mst", "s", "r_squared", "adj_r_squared", "f", "f_p")


class Summary(Document):
    """It shows as tables. Its figures are also had by name, as in `summary["r_squared"]`."""

    def __init__(self, model: Model, question: Question) -> None:
        self._model, self._question = model, question
        self.figures: dict[str, float] = {name: int(model.value(name)) for name in COUNTS}
        self.figures |= {name: model.value(name) for name in MEASURES}
        terms = dict(zip(model.setting.coefficients, model.names, strict=True))
        data = {
            "n": model.n,
            "dropped_rows": list(model.design.dropped_rows),
            "notes": list(model.notes),
            "coefficients": [{"term": term, **self._line(j)} for j, term in terms.items()],
            "summary": {name: self._in_full(name) for name in self.figures},
        }
        super().__init__(f"Fit of {model.formula}", self._blocks(terms), data)

    def __getitem__(self, name: str) -> float:
        return self.figures[name]

    def keys(self) -> Any:
        return self.figures.keys()

    def to_frame(self) -> pd.DataFrame:
        """One row for the model, with the same columns whatever its kind."""
        import pandas as pd

        return pd.DataFrame([self.figures], index=[self._model.formula])

    def _line(self, j: int) -> dict[str, float | Decimal]:
        names = {column: numbered(name, j) for column, name in COEFFICIENT_COLUMNS.items()}
        return {column: self._in_full(name) for column, name in names.items()}

    def _in_full(self, name: str) -> float | Decimal:
        """A float runs out where an exact number does not: 1e-400 must not be given as 0."""
        value = self._model.value(name, self._question)
        if name in COUNTS:
            return int(value)
        has_run_out = abs(value) < 1e-300 or not math.isfinite(value)
        if has_run_out and not self._is_p(name) and self._model.exact:
            return json_number(self._model.exact_sheet(self._question)[name]) or value
        return value

    def _is_p(self, name: str) -> bool:
        return self._model.sheet().graph[name].limits.is_p_value

    def _cell(self, name: str) -> str:
        value, digits = self._in_full(name), self._question.digits
        if name in COUNTS:
            return str(value)
        if self._is_p(name) and not math.isnan(value):
            return p_value(float(value), digits)
        return decimal(Fraction(value) if isinstance(value, Decimal) else value, digits)

    def _blocks(self, terms: dict[int, str]) -> list[Block]:
        graph = self._model.sheet().graph
        overall = ["n", "s", "r_squared", "adj_r_squared"] if self._model.k else ["n", "s"]
        blocks: list[Block] = [
            *map(Note, self._model.notes),
            Heading("Coefficients", level=2),
            coefficient_table(terms, self._cell, self._question),
            Heading("Fit", level=2),
            Table(
                ["quantity", "value"], [[graph[name].title, self._cell(name)] for name in overall]
            ),
        ]
        if self._model.k:
            blocks += [Heading("Analysis of variance", level=2), anova_table(self._cell)]
        return blocks
