"""A piece of an exercise file that knows where it stands, so that a fault can name its line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from stepreg.errors import InputError


class Fault(InputError):
    """A fault in an exercise file. Its message starts with the file and the line."""


class Rejected(Exception):
    """This draw will not do, for the reason given, and another should be tried."""


@dataclass(frozen=True)
class Code:
    text: str
    file: str
    line: int
    is_quoted: bool = False

    def fault(self, message: str) -> Fault:
        return Fault(f"{self.file}:{self.line}: {message}")

    def rejected(self, reason: str) -> Rejected:
        return Rejected(f"{self.file}:{self.line}: {reason}")

    def piece(self, text: str, offset: int = 0) -> Code:
        """Some text that starts `offset` characters into this."""
        return replace(self, text=text, line=self.line + self.text.count("\n", 0, offset))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this place in front of any complaint that does not yet name one."""
        try:
            yield
        except Fault:
            raise
        except InputError as error:
            raise self.fault(str(error)) from None
