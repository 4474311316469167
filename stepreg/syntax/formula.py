"""Model formulas, such as `marks ~ hours + group`: their two sides, and their spelling."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from stepreg.algebra.printing import BIG_SUM, NEGATIVE, POWER, Printer
from stepreg.algebra.tree import Apply, Expr, Number, Symbol
from stepreg.errors import InputError, did_you_mean
from stepreg.syntax.grammar import (
    MAX_LENGTH,
    NAME,
    QUOTATION,
    RELATIONS,
    TILDE,
    Text,
    check_depth,
    error_at,
    function_name,
    parse,
)

LOGARITHMS = ("log", "log10", "log2")
TRANSFORMS = (*LOGARITHMS, "sqrt", "exp", "abs")
#: The functions of the formula language, by their names in lower case.
_FUNCTIONS = {name.lower(): name for name in (*TRANSFORMS, "I", "C", "factor")}
_FUNCTIONS["as.factor"] = "factor"
CONDITIONS = RELATIONS | {"&", "|"}
_TRUTHS: dict[Expr, Expr] = {
    Symbol(word): Number("1" if word[0] == "T" else "0")
    for word in ("TRUE", "True", "FALSE", "False")
}
#: What to write in place of some other functions of R and Python.
_INSTEAD = {
    "poly": "Write a polynomial term by term: y ~ x + I(x^2) + I(x^3).",
    "mean": "To centre a column, type the number to take away: I(x - 3.5).",
    "scale": "To standardise a column, type its mean and standard deviation: I((x - 3.5)/1.87).",
    "relevel": 'Choose the baseline of a category like this: C(group, baseline="a").',
    "log1p": "Write the sum out: log(x + 1).",
    "expm1": "Write the difference out: I(exp(x) - 1).",
}
_INSTEAD |= {"treatment": _INSTEAD["relevel"], "center": _INSTEAD["mean"]}


@dataclass(frozen=True, eq=False)
class ModelFormula:
    """The response, and each piece of the right-hand side with the + or - before it."""

    response: Expr
    pieces: tuple[tuple[str, Expr], ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Every column that is named, as it was typed."""
        trees = [self.response, *(piece for _, piece in self.pieces)]
        return tuple(dict.fromkeys(name for tree in trees for name in tree.names()))


@lru_cache(maxsize=256)
def parse_model(text: str, columns: tuple[str, ...] = ()) -> ModelFormula:
    """Read a formula. The names in `columns` are recognised without backticks, however odd.

    >>> formula = parse_model("y ~ ln(Height (cm)) - 1", ("y", "Height (cm)"))
    >>> [(sign, spell(piece)) for sign, piece in formula.pieces]
    [('+', 'log(`Height (cm)`)'), ('-', '1')]
    """
    if not TILDE.search(text):
        raise InputError(
            "A formula has the response, then ~, then the predictors, such as "
            f'"marks ~ hours". There is no ~ in {text[:80]!r}.'
        )
    text = _with_backticks(text, columns)
    tree = parse(text, "model")
    assert isinstance(tree, Apply)
    response, right = tree.operands
    pieces = tuple((sign, _tidy(check_depth(piece), text)) for sign, piece in summands(right))
    return ModelFormula(_tidy(check_depth(response), text), pieces)


def parse_variable(text: str, columns: tuple[str, ...] = ()) -> Expr:
    """Read one expression in the columns of a table, such as the weights `1 / speed`."""
    text = _with_backticks(text, columns)
    return _tidy(check_depth(parse(text, "condition")), text)


def summands(tree: Expr) -> list[tuple[str, Expr]]:
    """The pieces of a sum, each with its sign."""
    pieces = []
    while isinstance(tree, Apply) and tree.function in ("+", "-"):
        pieces.append((tree.function, tree.operands[1]))
        tree = tree.operands[0]
    if isinstance(tree, Apply) and tree.function == "neg":
        return [("-", tree.operands[0]), *reversed(pieces)]
    return [("+", tree), *reversed(pieces)]


def _with_backticks(text: str, columns: Sequence[str]) -> str:
    """The text with backticks round each odd column name in it, such as `Price ($)`."""
    odd = [name for name in columns if _reads_badly(name, columns)]
    if not odd or len(text) > MAX_LENGTH:
        return text
    names = "|".join(re.escape(name) for name in sorted(odd, key=len, reverse=True))
    pattern = rf"(?<![\w.])({names})(?![\w.])|{QUOTATION}"
    return re.sub(
        pattern, lambda found: f"`{found[1]}`" if found[1] else found[0], text, flags=re.I
    )


def _reads_badly(name: str, columns: Sequence[str]) -> bool:
    """Whether a name is odd, and could not be meant as a formula in the other columns (a-b)."""
    if re.fullmatch(NAME, name) or "`" in name:
        return False
    is_formula = re.fullmatch(rf"(?:{NAME}|[-+*:^() 0-9.])*+", name)
    if not is_formula or re.search(r"\w +\w|^\d+[^\W\d]|\w \(|^\d+ *- *\d+$", name):
        return True
    return not all(word in columns or word in TRANSFORMS for word in re.findall(NAME, name))


def _tidy(node: Expr, text: str) -> Expr:
    """The tree with its functions checked, and words that touch joined into one name."""
    if not isinstance(node, Apply):
        return node
    operands = tuple(_tidy(operand, text) for operand in node.operands)
    if node.function == "touch":
        return _joined(*operands)
    if (
        node.function in ("=", "!=")
        and operands[1] in _TRUTHS
        and operands[0] != Symbol("baseline")
    ):
        return Apply(node.function, (operands[0], _TRUTHS[operands[1]]))
    if node.function == "total" or function_name(node):
        return Apply(_called(node, text), (operands[0], *map(_baseline, operands[1:])))
    return Apply(node.function, operands)


def _baseline(argument: Expr) -> Text:
    """The level named by `baseline=`, with or without quotation marks."""
    match argument:
        case Apply("=", (Symbol("baseline" | "ref"), level)):
            return level if isinstance(level, Text) else Text(name_of(level))
    raise InputError(_INSTEAD["relevel"])


def _joined(left: Expr, right: Expr) -> Expr:
    if isinstance(left, Symbol) and isinstance(right, Symbol):
        return Symbol(f"{left.name} {right.name}")
    raise InputError(
        f"An operator is missing between {spell(left)} and {spell(right)}. Put + between "
        "predictors, * between numbers to multiply, and backticks round an odd column name."
    )


def _called(call: Apply, text: str) -> str:
    typed, name = call.function.removesuffix("()"), function_name(call)
    place = text.find(f"{typed}(")
    if instead := _INSTEAD.get(typed.rpartition(".")[2].lower()):
        raise error_at(text, place, instead)
    if name not in _FUNCTIONS:
        advice = did_you_mean(typed, _FUNCTIONS.values())
        advice = advice or f" It has {', '.join(TRANSFORMS)}, I, C and factor."
        raise error_at(text, place, f"The formula language has no function {typed}.{advice}")
    if len(call.operands) > (2 if _FUNCTIONS[name] in ("C", "factor") else 1):
        raise error_at(text, place, f"{typed}(…) has too many values between its brackets.")
    return _FUNCTIONS[name]


class _NamePrinter(Printer):
    """A variable's name, spaced as R spaces it: I(a/b), I(x > 0)."""

    def print(self, node: Expr) -> str:
        match node:
            case Text(words):
                return f"'{words}'" if '"' in words else f'"{words}"'
            case Apply("."):
                return "."
            case Apply("C" | "factor" as function, (variable, baseline)):
                return f"{function}({self.print(variable)}, baseline={self.print(baseline)})"
            case Apply(sign, (left, right)) if sign in CONDITIONS or sign == ":":
                between = {"=": " == ", ":": ":"}.get(sign, f" {sign} ")
                return self.side(left, sign) + between + self.side(right, sign)
            case Apply("+" | "-" as sign, (left, right)):
                return f"{self.operand(left, NEGATIVE)} {sign} {self.operand(right, BIG_SUM)}"
        return super().print(node)

    def side(self, node: Expr, sign: str) -> str:
        is_inside = sign in "&|" and isinstance(node, Apply) and node.function in RELATIONS
        return self.print(node) if is_inside else self.operand(node, NEGATIVE)

    def binding(self, node: Expr) -> int:
        is_condition = isinstance(node, Apply) and node.function in CONDITIONS
        return NEGATIVE - 1 if is_condition else super().binding(node)

    def quotient(self, top: Expr, bottom: Expr) -> str:
        return f"{self.operand(top, BIG_SUM)}/{self.operand(bottom, POWER)}"


class _SourcePrinter(_NamePrinter):
    """The same, with the backticks that let it be read again."""

    def symbol(self, node: Symbol) -> str:
        return node.name if re.fullmatch(NAME, node.name) else f"`{node.name}`"


name_of = _NamePrinter().print
spell = _SourcePrinter().print
