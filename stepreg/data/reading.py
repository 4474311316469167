"""Reading a table from wherever it is."""

from __future__ import annotations

import gc
import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stepreg.data.catalogue import DATASETS, Dataset, dataset
from stepreg.data.frames import from_memory
from stepreg.data.layout import Layout, from_grid
from stepreg.data.limits import MAX_BYTES, check_bytes
from stepreg.data.splitting import split
from stepreg.data.table import Table
from stepreg.errors import InputError, did_you_mean

if TYPE_CHECKING:
    import pandas as pd

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMATS = {
    *(".json", ".html", ".htm", ".xml", ".pdf", ".docx", ".rtf", ".numbers", ".ipynb", ".zip"),
    *(".sav", ".dta", ".rds", ".rdata", ".sas7bdat", ".parquet", ".png", ".jpg"),
}
# A table of numbers has too few letters to tell other code pages from the Western one.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_SAVE_AGAIN = "Save it as 'CSV UTF-8' or .xlsx."


def read_table(
    source: Any,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    layout: Layout = from_grid,
) -> Table:
    """A table from a file, "-" (standard input), pasted text, a bundled name, a frame or a dict.

    `sheet` picks a workbook's sheet, by name or counted from 1. `decimal` ("." or ",") settles
    numbers such as 1,234 where the file does not. `layout` finds the table among a file's cells.

    >>> read_table("hours;marks\\n1,5;2\\n3;4").column("hours").values
    array([1.5, 3. ])
    """
    if isinstance(source, Table):
        return source
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        check_bytes(len(source), "The pasted text")
        return _from_text(source, "the pasted text", decimal, layout)
    if isinstance(source, str) and source in DATASETS and not Path(source).is_file():
        return _bundled(DATASETS[source])
    if isinstance(source, str) and source == "-":
        return _from_stream(
            getattr(sys.stdin, "buffer", sys.stdin), "the input", sheet, decimal, layout
        )
    if isinstance(source, str | os.PathLike):
        return _from_file(Path(source), sheet, decimal, layout)
    if isinstance(source, io.IOBase):
        return _from_stream(source, "the file", sheet, decimal, layout)
    return from_memory(source, _mark(decimal))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Python would search the rows for garbage again and again, which doubles a long read."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_bytes(
    content: bytes,
    name: str,
    *,
    sheet: str | int | None = None,
    decimal: str | None = None,
    layout: Layout = from_grid,
) -> Table:
    """A table from a file's content, which tells its format more surely than its name does."""
    check_bytes(len(content), name)
    if (ending := Path(name).suffix.lower()) in _OTHER_FORMATS:
        raise InputError(f"{name} is a {ending} file. Save the table as .csv or .xlsx.")
    if content.startswith(_GZIP):
        content = _unpack(content, name)
    if content.startswith(_WORKBOOKS):
        from stepreg.data.sheets import from_workbook

        return from_workbook(content, name, sheet, _mark(decimal), layout)
    if sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheet {sheet!r}.")
    return _from_encoded(content, name, decimal, layout)


def load(name: str) -> pd.DataFrame:
    """A bundled data set as a DataFrame. `stepreg data` lists them.

    >>> load("cars").shape
    (50, 2)
    """
    return _bundled(dataset(name)).to_pandas()


def _bundled(data: Dataset) -> Table:
    table = _from_text(data.csv(), data.name, ".", from_grid)
    units = {name: variable.unit for name, variable in data.columns.items() if variable.unit}
    return replace(table, units=units)


def _mark(decimal: str | None) -> str | None:
    if decimal not in (None, ".", ","):
        raise InputError(f"The decimal mark must be '.' or ',', not {decimal!r}.")
    return decimal


def _from_text(text: str, source: str, decimal: str | None, layout: Layout) -> Table:
    grid, separator = split(text, source)
    return layout(grid, source, separator, _mark(decimal))


def _from_stream(
    stream: Any, name: str, sheet: str | int | None, decimal: str | None, layout: Layout
) -> Table:
    content = stream.read(MAX_BYTES + 1)
    if isinstance(content, str):
        check_bytes(len(content), name)
        return _from_text(content, name, decimal, layout)
    return read_bytes(content, name, sheet=sheet, decimal=decimal, layout=layout)


def _from_file(path: Path, sheet: str | int | None, decimal: str | None, layout: Layout) -> Table:
    try:
        path = path.expanduser()
        check_bytes(path.stat().st_size, path.name)
        with path.open("rb") as file:
            return _from_stream(file, path.name, sheet, decimal, layout)
    except FileNotFoundError:
        raise _not_found(path) from None
    except OSError as error:
        reason = "it is a folder" if os.path.isdir(path) else error.strerror  # noqa: PTH112
        raise InputError(f"{str(path)[:200]} cannot be read: {reason}.") from error


def _not_found(path: Path) -> InputError:
    if path.parts[0] in ("http:", "https:"):
        return InputError("stepreg does not fetch web addresses. Download the file first.")
    beside = [str(path.with_name(file.name)) for file in path.parent.glob("*")]
    return InputError(
        f"There is no file or bundled data set called '{path}'."
        + (did_you_mean(str(path), [*beside, *DATASETS]) or " `stepreg data` lists the data sets.")
    )


def _unpack(content: bytes, name: str) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is damaged and cannot be unpacked. Copy it again.") from error
    check_bytes(len(content), name)
    return content


def _from_encoded(content: bytes, name: str, decimal: str | None, layout: Layout) -> Table:
    from charset_normalizer import from_bytes

    # With so small a sample, the first encoding that fits wins, and not the prettiest.
    text = from_bytes(content, cp_isolation=_ENCODINGS, steps=1, chunk_size=1, threshold=10).best()
    if text is None:
        raise InputError(f"{name} is not text in a known encoding. {_SAVE_AGAIN}")
    table = _from_text(str(text), name, decimal, layout)
    if text.encoding != "cp1252":
        return table
    note = f"{name} was read as Western European text. Do any letters look wrong? {_SAVE_AGAIN}"
    return replace(table, notes=(*table.notes, note))
