"""Shorthand for writing proofs down. Definitions and results are read from the formula graph."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from stepreg.algebra.tree import Expr, Operand, Symbol, as_expr
from stepreg.formulas import Setting, graph_for
from stepreg.proofs.notation import ONE
from stepreg.proofs.proof import (
    Assumption,
    Bound,
    Chain,
    Definition,
    Fact,
    Rearranged,
    Statement,
    Step,
    Theorem,
)

#: Their formulas are what has to be proved, so no step may take them as definitions.
DERIVED = ("b0", "b1")
SIMPLE = Setting()

#: What a step gives for its reason: words, facts, and quantities whose definitions it uses.
Why: TypeAlias = str | Fact | Symbol


def equal(left: Expr, right: Operand) -> Statement:
    return Statement(left, "=", as_expr(right))


def above(left: Expr, right: Operand = 0) -> Statement:
    return Statement(left, ">", as_expr(right))


def formula(name: str, label: str = "", setting: Setting = SIMPLE) -> Statement:
    """A quantity's usual formula in the graph, or the one that the function `label` gives."""
    graph = graph_for(setting)
    route = next(route for route in graph.routes[name] if label in ("", route.label))
    totals = {each: graph.routes[each][0].tree for each in route.inputs if each.startswith("sum_")}
    one_predictor = {"k": ONE} if setting.k == 1 else {}
    return equal(graph[name].symbol, route.tree.substitute(totals | one_predictor))


def definition(quantity: Symbol) -> Definition:
    if quantity.name in DERIVED:
        raise ValueError(f"the formula for {quantity.name} is a theorem: cite that")
    return Definition((formula(quantity.name),))


def usual_definitions(trees: Iterable[Expr]) -> list[Definition]:
    """The graph's definitions of any of these that are quantities with one."""
    symbols = (tree for tree in trees if type(tree) is Symbol and tree.name not in DERIVED)
    return [definition(each) for each in symbols if graph_for(SIMPLE).routes[each.name]]


def let(symbol: Symbol, meaning: Expr) -> Definition:
    return Definition((equal(symbol, meaning),))


def assume(words: str, *statements: Statement) -> Assumption:
    return Assumption(words, statements)


def chain(words: str, start: Operand, *steps: Step) -> Chain:
    return Chain(words, as_expr(start), steps)


def step(line: Operand, *why: Why) -> Step:
    """An equal line. Given no words, its reason is worded from the facts that it uses."""
    words = " ".join(each for each in why if isinstance(each, str))
    facts = (each for each in why if not isinstance(each, str))
    uses = tuple(definition(fact) if isinstance(fact, Symbol) else fact for fact in facts)
    return Step(as_expr(line), words, uses)


def bound(relation: str, line: Operand, reason: str, gap: Expr) -> Step:
    return Bound(as_expr(line), reason, relation=relation, gap=gap)


def hence(line: Operand, source: Chain | Theorem, *why: Why, divisor: Operand = 1) -> Step:
    """A line that comes from rearranging an earlier equation."""
    return Rearranged(**vars(step(line, *why)), source=source, divisor=as_expr(divisor))


def with_relation(relation: str, equality: Step) -> Step:
    return replace(equality, relation=relation)
