"""Checking."""

from stepreg.api.base import FitBase


class Checking(FitBase):
    pass
