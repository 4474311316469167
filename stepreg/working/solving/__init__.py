"""Solving a problem that gives summary numbers and no data."""

from stepreg.working.solving.problem import Problem
from stepreg.working.solving.stated import Stated
from stepreg.working.solving.writing import solution

__all__ = ["Problem", "Stated", "solution"]
