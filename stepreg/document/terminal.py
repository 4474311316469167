"""Writing to a terminal or a pipe, whatever its encoding."""

import os
import shutil
import sys
from typing import TextIO

from stepreg.document.characters import defused, spelt

#: The width of text that is not going to a window.
DEFAULT_WIDTH = 88
NARROWEST_WINDOW = 30


def write(text: str, stream: TextIO | None = None, end: str = "\n") -> None:
    """Like `print`, but control codes are defused, and symbols that the stream lacks are spelt."""
    stream = stream or sys.stdout
    print(spelt(defused(text), encoding_of(stream)), file=stream, end=end, flush=True)


def encoding_of(stream: TextIO) -> str:
    return stream.encoding or "utf-8"


def width_of(stream: TextIO) -> int:
    """The last column of a window is left free, since some consoles wrap on reaching it."""
    if not stream.isatty():
        return DEFAULT_WIDTH
    return max(shutil.get_terminal_size().columns - 1, NARROWEST_WINDOW)


def shows_colour(stream: TextIO) -> bool:
    """The old Windows console prints colour codes raw. Its successors announce themselves."""
    announced = any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))
    refused = bool(os.environ.get("NO_COLOR")) or os.environ.get("TERM") == "dumb"
    return stream.isatty() and announced and not refused
