"""Step 6 of the report: the F tests, R², and how the model does on rows that it has not seen."""

from __future__ import annotations

import math
from collections.abc import Iterator

from stepreg import data
from stepreg.algebra.decimals import decimal, p_value
from stepreg.analysis.validation import held_out
from stepreg.document import Block, Heading, Note, Paragraph, Table
from stepreg.errors import InputError
from stepreg.formulas import Question
from stepreg.model import Model, anova
from stepreg.report.conditions import Conditions
from stepreg.report.phrases import code, p_is, say
from stepreg.report.selection import Selection
from stepreg.report.validation import Holdout, TestSet, Validated
from stepreg.working.result_tables import anova_table
from stepreg.working.subject import Subject


class Trial:
    """The selection and the validation that were asked for. Held-out rows never help to select."""

    def __init__(
        self, model: Model, select: bool, test: data.Table | None, holdout: float | None
    ) -> None:
        if test is not None and holdout is not None:
            raise InputError("Give either a test set or a share of rows to hold out, not both.")
        self._model, self._test, self._holdout = model, test, holdout
        self.validation = self._validate(model)
        self.selection = Selection(self._training()) if select else None

    def _validate(self, model: Model) -> Validated | None:
        if self._test is not None:
            return TestSet(model, self._test)
        return None if self._holdout is None else Holdout(model, self._holdout, seed=0)

    def _training(self) -> Model:
        if self._holdout is None:
            return self._model
        try:
            return self._model.on_positions(~held_out(self._model.n, self._holdout, seed=0))
        except InputError as error:
            raise InputError(f"Selection cannot work without the held-out rows. {error}") from None

    def scope(self) -> str:
        rows = " It does not use the rows that step 6 holds out." * (self._holdout is not None)
        return f"This is a suggestion: the rest of the report keeps every term.{rows}"

    def blocks(self) -> Iterator[Block]:
        if not self.validation:
            yield Paragraph(
                [
                    "These figures come from the rows that made the fit, so they flatter it. To "
                    "judge it on other rows, add ",
                    code("--holdout"),
                    " or ",
                    code("--test FILE"),
                    "; in Python, ",
                    code("holdout=0.25"),
                    " or ",
                    code("test=table"),
                    ".",
                ]
            )
            return
        yield from [Heading(self.validation.title, 2), *self.validation.blocks]
        yield from self._comparison(self.validation)

    def _comparison(self, whole: Validated) -> Iterator[Block]:
        chosen = self.selection
        if not (chosen and chosen.dropped and (chosen.terms or self._model.design.intercept)):
            return
        results = {
            "as asked": whole,
            "selected": self._validate(self._model.with_terms(chosen.terms)),
        }
        rows = [
            [name, str(one.n), *map(decimal, (one.rmse, one.mae, one.r_squared))]
            for name, one in results.items()
            if one
        ]
        header = ["model", "n", "RMSE", "mean absolute error", "R²"]
        yield Table(header, rows, caption="Both models, on rows that had no part in the selection.")


def share_explained(model: Model) -> str:
    about = "" if model.design.intercept else " about 0"
    weighted = "weighted " * (model.design.weights is not None)
    r_squared = model.value("r_squared")
    share = "over 99.9" if 0.9995 <= r_squared < 1 else say(100 * r_squared)
    name = model.design.response.name
    return f"The model accounts for {share}% of the {weighted}variation in {name}{about}"


def the_tests(model: Model, conditions: Conditions, trial: Trial) -> Iterator[Block]:
    if not model.k or math.isnan(model.value("f_p")):
        yield Paragraph("There is no F test: it needs a predictor, and some scatter about the fit.")
    else:
        yield from _overall(model)
        yield from _each_term(model)
        if conditions.spoil_tests:
            yield Note("Step 5 raised concerns, so take these p-values as rough at best.")
    yield from trial.blocks()


def _overall(model: Model) -> Iterator[Block]:
    p = model.value("f_p")
    conclusion = (
        "we reject that: at least one predictor is linked to the response. That does not show "
        "that the link is strong, or that the model is right"
        if p < 0.05
        else "we fail to reject that. This does not show that there is no link"
    )
    yield anova_table(Subject.as_fitted(model, Question()))
    yield Paragraph(
        f"The overall F test asks whether every β{' but the intercept' * model.design.intercept} "
        f"could be 0. F is MSR/MSE = {say(model.value('f'), 4)}, on {model.k:,} and "
        f"{model.df_residual:,} degrees of freedom, and {p_is(p)}. At the 5% level {conclusion}."
    )
    yield Paragraph(
        f"{share_explained(model)}: R² = {say(model.value('r_squared'), 4)}. Adding a term never "
        "lowers R². Adjusted R², which charges for each coefficient, is "
        f"{say(model.value('adj_r_squared'), 4)}."
    )


def _each_term(model: Model) -> Iterator[Block]:
    if len(model.design.terms) < 2:
        return
    kept = Model(model.design) if model.dependencies else model  # as in the coefficient table
    lines = [(line, *anova.f_test(kept, line)) for line in anova.partial(kept)]
    rows = [[x.term, str(x.df), decimal(x.ss), decimal(f), p_value(p)] for x, _, f, p in lines]
    yield Paragraph(
        "A partial F test asks what one term adds to all the others, apart from interactions that "
        "contain it. Among many tests some will be significant by chance, and two terms that "
        "overlap can both look useless."
    )
    yield Table(["term", "df", "extra sum of squares", "F", "p"], rows)
