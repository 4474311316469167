"""How large a file may be. A table that is already in memory has no limit."""

import io
import re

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


def check_workbook(content: bytes, source: str) -> None:
    """A small file can unpack to gigabytes, or span billions of cells with one in a far corner."""
    from zipfile import ZipFile  # slow to import, and a text file has no need of it

    with ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        check_bytes(sum(member.file_size for member in members), source, MAX_SPREADSHEET_BYTES)
        for member in members:
            with archive.open(member) as file:
                xml = file.read(member.file_size)
            if b"sheetData" in xml:
                _check_span(xml, source)
            elif b"-repeated" in xml:
                _check_repeats(xml, source)


def _check_span(xml: bytes, source: str) -> None:
    """Only cells that hold something count: an empty one with a format closes itself."""
    cell = rb"""\sr=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>]*(?<!/)>"""
    letters, rows = set(), 0
    for found in re.finditer(cell, xml):
        letters.add(found[1])
        rows = max(rows, int(found[2]))
    check_shape(source, rows=rows, columns=max(map(_column_number, letters), default=0))


def _check_repeats(xml: bytes, source: str) -> None:
    """OpenDocument writes a run of equal rows or cells once, with a count."""
    for sheet in xml.split(b"</table:table>"):
        row = column = rows = columns = 0
        for tag in re.finditer(rb"<table:(?:covered-)?table-(row|cell)(?![-\w])([^<>]*)", sheet):
            kind, attributes = tag.groups()
            repeats = re.search(rb"-repeated\s*=\s*.(\d{1,12})", attributes)
            count = int(repeats[1]) if repeats else 1
            row, column = (row + count, 0) if kind == b"row" else (row, column + count)
            if b"value" in attributes:
                rows, columns = row, max(columns, column)
        check_shape(source, rows=rows, columns=columns)


def _column_number(letters: bytes) -> int:
    """
    >>> _column_number(b"AB")
    28
    """
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1]))
