"""A progress bar for long work. It appears on a terminal only, and only once there is a wait."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

#: Seconds before the bar appears.
PATIENCE = 1.0


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """Give a function to call, as often as you like, with the fraction of the work that is done."""
    due = time.monotonic() + PATIENCE
    move: Callable[[float], None] | None = None

    def show(fraction: float) -> None:
        nonlocal move
        if move is None and time.monotonic() >= due and sys.stderr.isatty():
            move = stack.enter_context(_bar(description))
        if move:
            move(fraction)

    with ExitStack() as stack:
        yield show


@contextmanager
def _bar(description: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=1)
        yield lambda fraction: bar.update(task, completed=fraction)
