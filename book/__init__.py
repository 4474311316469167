"""Builds the book. `python -m book --help` lists the commands."""

from pathlib import Path

BOOK = Path(__file__).resolve().parent
ROOT = BOOK.parent
#: Where the whole book is built. The pages are in its `html` folder.
BUILD = BOOK / "_build"


class BuildError(Exception):
    """The book cannot be built. The message says what to do."""
