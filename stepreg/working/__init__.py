"""Worked solutions: formula, substitution, exact value, decimal, and what it means."""

from stepreg.working.explanation import explain
from stepreg.working.solution import Working, worked
from stepreg.working.steps import Step, worked_expression
from stepreg.working.subject import Subject

__all__ = ["Step", "Subject", "Working", "explain", "worked", "worked_expression"]
