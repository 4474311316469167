"""Reporting."""

from stepreg.api.base import FitBase


class Reporting(FitBase):
    pass
