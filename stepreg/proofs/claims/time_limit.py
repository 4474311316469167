"""Stop algebra that takes too long. Signals and threads will not do: a browser has neither."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, so that no library on the way can swallow it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Look at the clock at every function call."""
    deadline, previous = time.monotonic() + seconds, sys.getprofile()

    def watch(*event: object) -> None:
        if time.monotonic() > deadline:
            raise OutOfTime

    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(previous)
