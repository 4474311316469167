"""Selection as a document: each step's table, the path, and the model that was chosen."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from stepreg.algebra.decimals import decimal, p_value
from stepreg.algebra.tree import Symbol
from stepreg.analysis.candidates import Candidates
from stepreg.analysis.criteria import Scores
from stepreg.analysis.selection import Move, Step, rule_for, search
from stepreg.document import Block, Details, Heading, Inline, Note, Paragraph, Styled, Table
from stepreg.document.progress import progress
from stepreg.formulas import criteria
from stepreg.model import Model
from stepreg.phrases import counted, listed
from stepreg.plots import lazy_figure
from stepreg.report.result import Columns, Result, calculation, frame, records
from stepreg.working.numbers import in_prose

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LABELS = {"aic": "AIC", "bic": "BIC", "adj_r_squared": "adjusted R²", "cp": "Cp", "p": "p-value"}
CAUTION = (
    "The same rows chose the terms and fitted them, so the chosen model's p-values are too small "
    "and its R² is too large. Check that its signs make sense, and judge it on rows that had no "
    "part in the choice."
)
SHORT_FORMS = (
    "As in R's step, AIC and BIC here leave out a constant that is the same for every model of "
    'these rows. fit.aic and fit.bic include it: fit.explain("aic") shows both forms.'
)
#: With more steps than this, a page folds their tables away.
MOST_OPEN_STEPS = 5


class Selection(Result):
    """A search among a model's terms. `terms` are those chosen, and `model` is their model."""

    def __init__(
        self,
        model: Model,
        direction: str = "backward",
        criterion: str = "aic",
        alpha: float = 0.05,
        start: str | None = None,
        keep: Iterable[str] = (),
    ) -> None:
        self._full, self._rule = model, rule_for(model, direction, criterion, alpha, start, keep)
        with progress("Selecting terms") as show:
            self._steps = search(Candidates(model), self._rule, show)
        self.terms = list(self._steps[-1].terms)
        self.dropped = [term for term in model.full_design.terms if term not in self.terms]
        rule = self._rule
        super().__init__(f"{rule.direction.capitalize()} selection by {LABELS[rule.criterion]}")

    @cached_property
    def model(self) -> Model:
        return self._full.with_terms(self.terms)

    @property
    def path(self) -> pd.DataFrame:
        """The starting model, and the model after each move. `aic` is a fit's `step_aic`."""
        return frame(self._path())

    @property
    def steps(self) -> list[pd.DataFrame]:
        """For each step, every move that was open, the best first. The last step took none."""
        return [frame(_move_columns(step.moves)) for step in self._steps]

    def plot(self, ax: Axes | None = None) -> Figure:
        """The criterion after each move, beside the moves that were passed over."""
        from stepreg.plots.selection import plot_path

        criterion = "adj_r_squared" if self._rule.criterion == "p" else self._rule.criterion
        return plot_path(self._steps, criterion, LABELS[criterion], ax)

    def _path(self) -> Columns:
        moves = [step.taken for step in self._steps if step.taken]
        first = {"move": "", "f": math.nan, "p": math.nan, **self._steps[0].scores._asdict()}
        after = {name: [first[name], *values] for name, values in _move_columns(moves).items()}
        return {"step": range(len(self._steps)), **after}

    def _data(self) -> Mapping[str, Any]:
        return {
            "direction": self._rule.direction,
            "criterion": self._rule.criterion,
            "n": self._full.n,
            "dropped_rows": self._full.design.dropped_rows,
            "terms": self.terms,
            "path": records(self._path()),
            "steps": [records(_move_columns(step.moves)) for step in self._steps],
        }

    def _blocks(self) -> Iterator[Block]:
        yield Paragraph(self._method())
        yield from same_rows(self._full)
        if self._rule.criterion in ("aic", "bic"):
            yield from self._first_score()
        for number, step in enumerate(self._steps, 1):
            heading = f"Step {number}: {_action(step.taken)}"
            working: list[Block] = [Paragraph(self._reason(step)), *self._table(step)]
            if len(self._steps) > MOST_OPEN_STEPS:
                yield Details(heading, working)
            else:
                yield from [Heading(heading, 2), *working]
        yield from self._conclusion()

    def _method(self) -> str:
        rule, label = self._rule, LABELS[self._rule.criterion]
        start = "every term" if rule.start == "full" else "no terms"
        move = {"backward": "remove", "forward": "add"}.get(rule.direction, "add or remove")
        kept = f" Every model keeps {listed(rule.keep)}." if rule.keep else ""
        if rule.criterion != "p":
            way = "raises" if rule.criterion == "adj_r_squared" else "lowers"
            return (
                f"Start with {start}. At each step, {move} the term that {way} {label} most.{kept}"
            )
        out = f"remove the term with the largest p-value, if that is above {rule.alpha:g}"
        into = f"add the term with the smallest p-value, if that is at most {rule.alpha:g}"
        action = {"backward": out, "forward": into}.get(rule.direction, f"{out}; otherwise {into}")
        return f"Start with {start}. At each step, {action}. The tests are partial F tests.{kept}"

    def _first_score(self) -> Iterator[Block]:
        name, scores, n = self._rule.criterion, self._steps[0].scores, self._full.n
        formula = getattr(criteria, f"step_{name}")(
            Symbol("n", "n"), Symbol("sse", r"\mathrm{SSE}"), Symbol("p", "p")
        )
        figures = sum(character.isdigit() for character in shown(name, scores).lstrip("-0.")) or 1
        yield Paragraph("For the starting model, with n rows and p coefficients:")
        yield calculation(
            rf"\mathrm{{{LABELS[name]}}}",
            formula,
            figures,
            sse=scores.sse,
            n=n,
            p=n - scores.df_residual,
        )
        yield Paragraph(SHORT_FORMS)

    def _reason(self, step: Step) -> str:
        move, name = step.taken, self._rule.criterion
        if not step.moves:
            return "No move is left to try."
        if move and not move.df:
            return f"{move.term} depends on the other terms, so the fit is the same without it."
        if name == "p":
            outcome = f"The p-value of {move.term} is {p_value(move.p)}." if move else ""
            return outcome or f"At the level {self._rule.alpha:g}, no test calls for a new model."
        if not move:
            present = in_prose(shown(name, step.scores))
            return f"No move improves on the present {LABELS[name]} of {present}."
        before, after = (in_prose(shown(name, scores)) for scores in (move.before, move.after))
        return f"That takes {LABELS[name]} from {before} to {after}."

    def _table(self, step: Step) -> list[Block]:
        rows = [self._row(move.label, move.after, move) for move in step.moves]
        better = sum(map(self._rule.accepts, step.moves))
        rows.insert(better, self._row("no change", step.scores))
        return [Table(self._header(), rows)] if step.moves else []

    def _header(self) -> list[Inline]:
        name = self._rule.criterion
        return ["move", "df", "SSE", *(["F", "p"] if name == "p" else [LABELS[name]])]

    def _row(self, label: str, scores: Scores, move: Move | None = None) -> list[Inline]:
        name = self._rule.criterion
        tests = [decimal(move.f), p_value(move.p)] if name == "p" and move and move.df else ["", ""]
        measures = tests if name == "p" else [shown(name, scores)]
        return [in_prose(label), str(move.df) if move else "", shown("sse", scores), *measures]

    def _conclusion(self) -> Iterator[Block]:
        yield Heading("The chosen model", 2)
        moves = [step.taken for step in self._steps if step.taken]
        if moves:
            rows = [self._row(move.label, move.after, move) for move in moves]
            yield Table(self._header(), [self._row("start", self._steps[0].scores), *rows])
            yield lazy_figure(
                self.plot,
                f"The model's score at the start, and through {counted(len(moves), 'move')}.",
                "The line follows the moves that were taken. Open circles are those passed over.",
            )
        left_out = (
            f"It leaves out {listed(self.dropped, 20)}." if self.dropped else "It has every term."
        )
        if self.terms or self._full.design.intercept:
            yield Paragraph(Styled(self.model.formula, "code"))
        yield Paragraph(left_out)
        yield Note(CAUTION)


def shown(name: str, scores: Scores) -> str:
    """A score, with enough digits to tell close models apart."""
    value = getattr(scores, name)
    if name == "sse" or not math.isfinite(value) or abs(value) >= 1e9:
        return decimal(value, 5)
    return f"{value:z.{5 if name.endswith('r_squared') else 2}f}"


def same_rows(model: Model) -> Iterator[Block]:
    yield from map(Note, (*model.design.sample.notes, *model.design.asked.notes))
    if model.design.dropped_rows:
        yield Paragraph(
            f"Every candidate is compared on the same {model.n:,} complete rows, since scores from "
            "different rows cannot be compared. The chosen model keeps to those rows: fit its "
            "formula afresh to use any others that are complete in its own columns."
        )


def _action(move: Move | None) -> str:
    return f"{'add' if move.sign == '+' else 'remove'} {move.term}" if move else "stop"


def _move_columns(moves: Sequence[Move]) -> Columns:
    return {
        "move": [move.label for move in moves],
        **{name: [getattr(move.after, name) for move in moves] for name in Scores._fields},
        "f": [move.f for move in moves],
        "p": [move.p for move in moves],
    }
