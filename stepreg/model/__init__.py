"""From a formula and a table to a design matrix, and the two solvers."""

from stepreg.model.design import Design
from stepreg.model.model import Model, build_model
from stepreg.model.variables import Column, Part, Variable

__all__ = ["Column", "Design", "Model", "Part", "Variable", "build_model"]
