"""Tables."""

from stepreg.api.base import FitBase


class Tables(FitBase):
    pass
