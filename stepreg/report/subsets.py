"""Best subsets as a document: the best models of each size, and each criterion's choice."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from stepreg.analysis.candidates import Candidates
from stepreg.analysis.criteria import SPELLINGS, Scores
from stepreg.analysis.subsets import Best, best_subsets
from stepreg.document import Block, Inline, Items, Note, Paragraph, Styled, Table
from stepreg.document.progress import progress
from stepreg.errors import InputError, one_of
from stepreg.model import Model
from stepreg.phrases import counted, listed
from stepreg.plots import lazy_figure
from stepreg.report.result import Columns, Result, frame, records
from stepreg.report.selection import CAUTION, LABELS, SHORT_FORMS, same_rows, shown

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CRITERIA = ("adj_r_squared", "cp", "aic", "bic")


class BestSubsets(Result):
    """The best models of each size. `terms` and `model` are the best of all by the criterion."""

    def __init__(self, model: Model, best: int = 1, criterion: str = "bic") -> None:
        super().__init__("Best subsets")
        self._full, self._criterion = model, one_of("criterion", criterion, CRITERIA, SPELLINGS)
        with progress("Searching subsets") as show:
            self._models = best_subsets(Candidates(model), best, show)
        if self._criterion == "cp" and not model.df_residual:
            raise InputError("Cp needs more rows than the full model has coefficients. Use bic.")
        self.terms = list(self._winner(self._criterion).terms)

    @cached_property
    def model(self) -> Model:
        return self._full.with_terms(self.terms)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each model. Its size counts predictor columns, and `aic` is its `step_aic`."""
        return frame(self._columns()).reset_index()

    def plot(self, ax: Axes | None = None) -> Figure:
        """The criterion against the size of the model."""
        from stepreg.plots.selection import plot_subsets

        name = self._criterion
        return plot_subsets(self._models, self._winner(name), name, LABELS[name], ax)

    def _winner(self, criterion: str) -> Best:
        return min(self._models, key=lambda model: model.scores.cost(criterion))

    def _columns(self) -> Columns:
        scores = {name: [getattr(m.scores, name) for m in self._models] for name in Scores._fields}
        return {"size": scores.pop("k"), "terms": [m.terms for m in self._models], **scores}

    def _data(self) -> Mapping[str, Any]:
        found = {"terms": self.terms, "subsets": records(self._columns())}
        return {"criterion": self._criterion, "n": self._full.n, **found}

    def _blocks(self) -> Iterator[Block]:
        yield Paragraph(
            f"Of all the subsets of the {counted(len(self._full.full_design.terms), 'term')}, "
            "these have the least SSE for their size, which is their number of predictor columns. "
            "SSE favours larger models, so compare sizes by a criterion that charges for columns."
        )
        yield from same_rows(self._full)
        header = ["size", "SSE", *(LABELS[name] for name in CRITERIA), "terms"]
        yield Table(header, [self._row(model) for model in self._models], caption=SHORT_FORMS)
        usable = [name for name in CRITERIA if not math.isnan(self._models[0].scores.cost(name))]
        yield Items([self._verdict(name) for name in usable])
        label = LABELS[self._criterion]
        yield lazy_figure(
            self.plot,
            f"{label} against the number of predictor columns, for the best models of each size.",
            "Where the curve is flat, the data do not settle which size is best.",
        )
        if self.terms or self._full.design.intercept:
            yield Paragraph([f"Chosen by {label}: ", Styled(self.model.formula, "code")])
        yield Note(CAUTION)

    def _row(self, model: Best) -> list[Inline]:
        scores = [shown(name, model.scores) for name in ("sse", *CRITERIA)]
        return [str(model.scores.k), *scores, ", ".join(model.terms) or "none"]

    def _verdict(self, name: str) -> str:
        best, end = self._winner(name), "Highest" if name == "adj_r_squared" else "Lowest"
        rest = [term for term in self._full.full_design.terms if term not in best.terms]
        if not (best.terms and rest):
            return f"{end} {LABELS[name]}: {'every term' if best.terms else 'no terms'}."
        terms = (
            f"all but {listed(rest, 20)}"
            if 2 * len(rest) < len(best.terms)
            else listed(best.terms, 20)
        )
        return f"{end} {LABELS[name]}: size {best.scores.k}, with {terms}."
