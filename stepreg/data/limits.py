"""How large a file may be. A table that is already in memory has no limit."""

from stepreg.errors import InputError

MAX_BYTES = 100_000_000
MAX_SPREADSHEET_BYTES = 300_000_000  # unpacked: XML spends many bytes on a cell
MAX_CELLS = 20_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 16_384

_ADVICE = "Keep only the rows and columns that you need, or pass a pandas or Polars frame."


def check_bytes(size: int, source: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise InputError(f"{source} holds more than the limit of {limit // 10**6} MB. {_ADVICE}")


def check_shape(source: str, *, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for size, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells or rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(f"{source} has more than the limit of {limit:,} {what}. {_ADVICE}")
