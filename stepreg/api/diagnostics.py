"""Diagnostics."""

from stepreg.api.base import FitBase


class Diagnostics(FitBase):
    pass
