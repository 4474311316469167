"""Grading: from what was handed in to marks, feedback and a report on the class."""
