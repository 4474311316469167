"""Assignments: each student in a class gets their own variants, on a page of their own."""
