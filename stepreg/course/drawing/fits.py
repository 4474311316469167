"""A fit in an exercise: its data, its model, what is asked about it and what the student is given."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import copy
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from stepreg.algebra.tree import Apply
from stepreg.course.authoring.front import Entries
from stepreg.course.basis import sheet_of, stored, value_on
from stepreg.course.drawing import columns, plots, tables
from stepreg.course.drawing.data import Data, draw_data
from stepreg.course.drawing.features import Look
from stepreg.course.drawing.trees import own_tree
from stepreg.course.language.code import Code
from stepreg.course.language.expressions import Scope
from stepreg.course.language.templates import render, written
from stepreg.course.variant import Basis
from stepreg.data import read_table
from stepreg.errors import InputError, did_you_mean
from stepreg.formulas import Question, Sheet
from stepreg.formulas.names import askable, resolve
from stepreg.model import Model, build_model
from stepreg.model.nested import nested
from stepreg.syntax.formula import name_of, parse_model

if TYPE_CHECKING:
    from stepreg.course.drawing.world import World

#: How often the data alone is drawn again, to get its features plain.
DATA_ATTEMPTS = 40
#: Quantities that describe the question, so that an author's own value may have the same name.
INPUTS = ("n", "k", "q", "alpha", "level", "null")
_SHORT = {"t": "t_b1", "p": "p_b1"}
_CLOSE_CALLS = {r"p|p_b\d+|f_p|partial_f_p": 0.2, r"\w+_critical": 0.03}
_OF_A_CASE = re.compile(r"observed|(row|new)_(x\d*|w)")


class DrawnFit(Scope):
    """It is built in stages, and each stage's expressions see what the earlier ones have made."""

    def __init__(self, world: World, entries: Entries, name: str = "") -> None:
        self.world, self.entries, self.name = world, entries, name
        self.data, self.basis = Data(), Basis()
        self.model: Model | None = None
        self.given: dict[str, float] | None = None
        self.keeps_data = True  #: whether answers may rest on the data, and not only on `given`
        self._is_started = False
        self._sheets: dict[str, Sheet] = {}

    def settle(self) -> None:
        if not self._is_started:
            self._is_started = True
            self._draw_data()
            self._ask(**self.world.value(self.entries.entries("options"), self))
            self._reduce()
            self._give()

    # ----- What an expression sees

    def lookup(self, name: str) -> Any:
        if name in self.world and (self is self.world.main or name not in INPUTS):
            return self.world.lookup(name)
        self.settle()
        if quantity := self.quantity(name):
            return self.value(quantity)
        if name in self.data.columns:
            return self.column(name)
        if name == "raw":
            return self._copy(given=None, basis=self.basis.model_copy(update={"derived": {}}))
        if name in columns.EXTRAS:
            return columns.EXTRAS[name](self)
        if name not in self.world.names():
            known = [*self.data.columns, *self.world.names(), *columns.EXTRAS, *self.quantities]
            raise InputError(f"There is no '{name}' here.{did_you_mean(name, known)}")
        return self.world.lookup(name)

    def function(self, name: str) -> Callable[..., Any]:
        if name not in self.functions:
            return self.world.function(name)
        self.settle()
        return partial(self.functions[name], self)

    def compared(self, names: list[str], left: Any, right: Any) -> None:
        """No decision may be so close that rounding, or a printed table, could change it."""
        for pattern, margin in _CLOSE_CALLS.items():
            is_test = any(re.fullmatch(pattern, name) for name in names)
            if is_test and np.any(abs(left - right) < margin * np.minimum(abs(left), abs(right))):
                raise self.entries.place.rejected("a test is too close to call")

    @cached_property
    def functions(self) -> dict[str, Callable[..., Any]]:
        own = ("column", "row", "at", "using", "without", "refit")
        methods = {name: getattr(DrawnFit, name) for name in own}
        return methods | columns.FUNCTIONS | tables.DISPLAYS | plots.DISPLAYS

    @property
    def quantities(self) -> list[str]:
        return askable(self.sheet.graph) if self.model or self.given is not None else []

    def quantity(self, name: str) -> str | None:
        """The graph's name for a quantity of this fit, if it is one."""
        if not (self.model or self.given is not None):
            return None
        graph = self.sheet.graph
        is_short = graph.setting.k == 1 and name not in self.data.columns
        name = _SHORT.get(name, name) if is_short else name
        return name if name in graph and not graph[name].is_column else None

    def value(self, quantity: str) -> float:
        """From what is given where that is enough, and otherwise from the data."""
        for sheet in (self.sheet, self.raw_sheet):
            if quantity in sheet:
                return value_on(sheet, quantity)
        raise InputError(self.why_unknown(quantity))

    def why_unknown(self, quantity: str) -> str:
        if self.given is not None and (not self.model or quantity in self.raw_sheet):
            given = ", ".join(self.given) or "nothing"
            return (
                f"{quantity} does not follow from what is given ({given}). Give more, or add a "
                f"route to it under 'derived'."
            )
        return f"{quantity} needs 'row' or 'at' under options, or a 'reduced' model."

    def refuse_as_name(self, name: str, place: Code) -> None:
        if self.quantity(name) and name not in INPUTS:
            raise place.fault(f"'{name}' is a quantity of the fit. Call yours something else.")

    @property
    def fitted_model(self) -> Model:
        if not self.model:
            raise InputError("This needs a fit that has data and a model.")
        return self.model

    def column(self, name: str) -> Any:
        if name not in self.data.columns:
            raise InputError(f"There is no column '{name}'.{did_you_mean(name, self.data.columns)}")
        return np.delete(self.data.columns[name], [row - 1 for row in self.basis.without])

    def label(self, name: str) -> str:
        if code := self.entries.entries("labels").code(name):
            return render(code, self)
        return f"{name} ({self.data.units[name]})" if self.data.units.get(name) else name

    # ----- Sheets

    @property
    def raw_sheet(self) -> Sheet:
        """In floats, from the data."""
        if not self.model:
            return self.exact_sheet
        if "raw" not in self._sheets:
            sheet = self.model.sheet(Question.of(**self.basis.options))
            extra = self.basis.given
            self._sheets["raw"] = Sheet(sheet.graph, {**sheet.known, **extra}) if extra else sheet
        return self._sheets["raw"]

    @property
    def sheet(self) -> Sheet:
        return self.raw_sheet if self.given is None and not self.basis.derived else self.exact_sheet

    @property
    def exact_sheet(self) -> Sheet:
        """Just as it will be when the variant is marked."""
        if "exact" not in self._sheets:
            self._sheets["exact"] = sheet_of(
                self.stored_basis(), self.model if self._has_data else None
            )
        return self._sheets["exact"]

    @property
    def _has_data(self) -> bool:
        return bool(self.model) and (self.given is None or self.keeps_data)

    def stored_basis(self) -> Basis:
        if self._has_data:
            data = {
                name: self.data.columns[name].tolist() for name in self.fitted_model.design.data
            }
            given = self.basis.given | (self.given or {})
            return self.basis.model_copy(update={"data": data, "given": given})
        options = dict(self.basis.options)
        case = {
            f"new_{name}": float(value)
            for name, value in options.pop("at", {}).items()
            if not self.model
        }
        options.pop("row", None)
        if self.model:
            known = self.raw_sheet.known
            case = {name: float(known[name]) for name in known if _OF_A_CASE.fullmatch(name)}
        update = {
            "model": "",
            "without": [],
            "options": options,
            "given": (self.given or {}) | case,
        }
        return self.basis.model_copy(update=update)

    # ----- Other fits that an expression can make from this one

    def row(self, row: float) -> DrawnFit:
        return self.using(row=row)

    def at(self, **values: Any) -> DrawnFit:
        return self.using(at=values)

    def using(self, **options: Any) -> DrawnFit:
        other = self._copy()
        other._ask(**options)
        return other

    def without(self, *rows: Any) -> DrawnFit:
        other = self._copy(given=None, basis=self.basis.model_copy(update={"given": {}}))
        other.basis = other.basis.model_copy(update={"options": _less_row(self.basis.options)})
        other._fit(self.basis.model, [*self.basis.without, *np.hstack(rows)])
        return other

    def refit(self, formula: str) -> DrawnFit:
        other = self._copy(given=None, basis=Basis(weights=self.basis.weights))
        other._fit(formula, self.basis.without)
        return other

    def _copy(self, **changes: Any) -> DrawnFit:
        other = copy(self)
        vars(other).update(changes, _sheets={})
        return other

    def _change(self, **changes: Any) -> None:
        self.basis, self._sheets = self.basis.model_copy(update=changes), {}

    # ----- The stages

    def _draw_data(self) -> None:
        entries, formula = self._data_entries(), self.entries.code("model")
        if entries is None and self is not self.world.main:
            self.world.main.settle()
            self.data = self.world.main.data
        if entries is None:
            return self._fit_as_written()
        for _ in range(DATA_ATTEMPTS):
            self.data, self.model = draw_data(entries, formula, self.world), None
            if self._has_features():
                return self._fit_as_written()
        wanted = written(list(self.data.features))
        raise entries.keys["feature"].rejected(f"the feature {wanted} is not plain in the data")

    def _data_entries(self) -> Entries | None:
        """Another fit's `data` changes some lines of the main one's, and is drawn afresh."""
        if "data" not in self.entries.values:
            return None
        own, main = (_as_entries(each) for each in (self.entries, self.world.main.entries))
        return own if "source" in own.values else own.over(main)

    def _has_features(self) -> bool:
        if not self.data.features:
            return True
        formula = self.entries.code("model")
        if not formula:
            raise self.entries.keys["data"].fault("A feature needs a model to be seen in.")
        with formula.blamed():
            self._fit(render(formula, self.world), [])
        return Look(self.fitted_model, self.data.place).shows_only(self.data.features)

    def _fit_as_written(self) -> None:
        formula, weights = self.entries.code("model"), self.entries.code("weights")
        if not formula:
            return
        without = self.entries.values.get("without")
        rows = np.hstack(np.atleast_1d(self.world.value(without, self))) if without else []
        self._change(weights=render(weights, self.world) if weights else None)
        with formula.blamed():
            if not self.data.columns:
                self._describe(render(formula, self.world))
            elif weights or len(rows) or not self.model:
                self._fit(render(formula, self.world), rows)

    def _fit(self, formula: str, without: Any) -> None:
        rows = sorted({int(row) for row in without})
        model = build_model(formula, read_table(self.data.columns), self.basis.weights)
        self.model = model = model.without_rows(rows)
        names = [model.design.response.name, *(column.name for column in model.design.columns)]
        kind = {"intercept": model.setting.intercept, "logarithm": model.setting.logarithm}
        self._change(model=formula, without=rows, names=names, **kind)
        if model.aliased:
            raise self.entries.place.rejected(f"{model.aliased[0]} depends on the other columns")

    def _describe(self, formula: str) -> None:
        """With no data, a model's formula only names its variables, each of them one column."""
        parsed = parse_model(formula)
        names = [name_of(parsed.response), *(name_of(piece) for _, piece in parsed.pieces)]
        function = parsed.response.function if isinstance(parsed.response, Apply) else ""
        self._change(names=names, logarithm=function if function in ("log", "log10") else "")

    def _ask(self, **options: Any) -> None:
        options = self.basis.options | {name: _plain(value) for name, value in options.items()}
        self._change(options=options)
        if options:
            with self.entries.keys.get("options", self.entries.place).blamed():
                _ = self.raw_sheet

    def _reduce(self) -> None:
        if formula := self.entries.code("reduced"):
            with formula.blamed():
                small, _ = nested(self.refit(render(formula, self)).fitted_model, self.fitted_model)
                dropped = self.fitted_model.k - small.k
                self._change(given={"sse_reduced": float(small.numeric.sse), "q": float(dropped)})

    def _give(self) -> None:
        given = self._given() if "given" in self.entries.values else None
        if given is not None and not self.entries.code("model"):
            k = int(
                given.get("k", max([1, *(int(n[1:]) for n in given if re.fullmatch(r"b\d\d?", n))]))
            )
            self._change(
                names=["y", "x"] if k == 1 else ["y", *(f"x{j + 1}" for j in range(min(k, 99)))]
            )
        self.given = {} if given is not None else None
        self._change()
        for name, value in (given or {}).items():
            with self.entries.keys["given"].blamed():
                self.given = (self.given or {}) | {resolve(name, self.sheet.graph): value}
        self._change()
        for name in (derived := self.entries.entries("derived")).values:
            with derived.keys[name].blamed():
                route = {
                    resolve(name, self.sheet.graph): stored(own_tree(derived.codes(name)[0], self))
                }
                self._change(derived=self.basis.derived | route)

    def _given(self) -> dict[str, float]:
        """A list names quantities to round to four figures; a mapping gives each its value."""
        node, given = self.entries.values["given"], {}
        scope = _Given(self, given)
        for code in self.entries.codes("given") if not isinstance(node, Entries) else []:
            if code.text != "data":
                value = self.world.value(code, scope)
                given[code.text] = float(value if value == round(value) else written(value))
        for name, each in node.values.items() if isinstance(node, Entries) else ():
            if name != "data":
                given[name] = _number(self.world.value(each, scope), node.keys[name])
        names = (
            node.values
            if isinstance(node, Entries)
            else [c.text for c in self.entries.codes("given")]
        )
        self.keeps_data = "data" in names
        return given


class _Given(Scope):
    """A given number sees those before it."""

    def __init__(self, fit: DrawnFit, given: dict[str, float]) -> None:
        self.fit, self.given = fit, given

    def lookup(self, name: str) -> Any:
        return self.given[name] if name in self.given else self.fit.lookup(name)

    def function(self, name: str) -> Callable[..., Any]:
        return self.fit.function(name)


def _number(value: Any, place: Code) -> float:
    """Rounded as it will be printed, so that the key follows from what the student sees."""
    if not isinstance(value, float):
        raise place.fault(f"'{place.text}' must be one number.")
    if not np.isfinite(value):
        raise place.rejected(f"'{place.text}' is undefined")
    return float(written(value))


def _as_entries(entries: Entries) -> Entries:
    """`data: stars` is short for a source and nothing else."""
    node = entries.values.get("data")
    if isinstance(node, Code):
        return Entries(node, {"source": node}, {"source": node})
    return entries.entries("data")


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return str(value) if isinstance(value, str) else f"{float(value):.12g}"


def _less_row(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name != "row"}
