"""Solving a problem that gives summary numbers and no data."""

from stepreg.working.solving.problem import Problem
from stepreg.working.solving.stated import Stated
from stepreg.working.solving.writing import given_table, notes_for, solution

__all__ = ["Problem", "Stated", "given_table", "notes_for", "solution"]
