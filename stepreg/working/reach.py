"""Whether a quantity can be had from a model with the options that were given."""

from stepreg.errors import InputError
from stepreg.formulas import Sheet
from stepreg.formulas.names import resolve
from stepreg.model import Model
from stepreg.working import outline


def within_reach(typed: str, sheet: Sheet, model: Model) -> str:
    """A quantity's name in the graph, or an error that says which option it needs."""
    if not isinstance(typed, str):
        raise InputError(f"Name each quantity in quotes, as in 'b1', and not as {typed!r}.")
    name = resolve(typed, sheet.graph)
    if name in sheet:
        return name
    section = outline.topic_of(name, sheet.graph).section
    if section == outline.ROW or name.startswith("row_"):
        raise InputError(f"{typed} belongs to one observation. Say which: --row 3, or row=3.")
    if section == outline.PREDICTION or name.startswith("new_"):
        x = next(iter(model.design.asked.inputs), "x")
        raise InputError(f"{typed} needs the predictors' values: --at {x}=5, or at={{'{x}': 5}}.")
    raise InputError(f"{typed} compares two models. Use sr.compare(small, large) in Python.")
