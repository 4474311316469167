"""Validation."""

from stepreg.api.base import FitBase


class Validation(FitBase):
    pass
