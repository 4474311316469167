"""Tables from Excel and OpenDocument workbooks."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from stepreg.data.cells import as_cell, quoted
from stepreg.data.header import SAMPLE_ROWS, is_number
from stepreg.data.layout import Layout
from stepreg.data.limits import check_workbook
from stepreg.data.table import Table
from stepreg.errors import InputError, did_you_mean

_STANDARD_ERROR = 2


def from_workbook(
    content: bytes,
    source: str,
    sheet: str | int | None,
    decimal: str | None,
    layout: Layout,
) -> Table:
    """The table on the chosen sheet, or else on the first visible one that holds numbers."""
    import python_calamine as calamine

    with _failures_explained(source), _panics_unprinted():
        if content.startswith(b"PK"):
            check_workbook(content, source)
        book = calamine.load_workbook(io.BytesIO(content))
        sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
        name = _default(book, names) if sheet is None else _chosen(book.sheet_names, sheet, source)
        grid = _grid(book, name)
    table = layout(grid, source, "", decimal)
    if sheet is not None or not (others := [other for other in names if other != name]):
        return table
    note = (
        f"The sheet {quoted(name)} was read. For another ({', '.join(map(quoted, others[:10]))}), "
        "give --sheet (in Python, stepreg.data.read_table takes sheet=)."
    )
    return replace(table, notes=(note, *table.notes))


@contextmanager
def _failures_explained(source: str) -> Iterator[None]:
    """A panic in calamine is not an Exception, and its class cannot be imported."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:
        if isinstance(error, OverflowError) or "TimeDelta" in str(error):
            raise InputError(
                f"{source} has a cell that is formatted as a date or time, but holds a number too "
                "large to be one. It shows as ####. Correct it, or format it as a number."
            ) from error
        raise InputError(
            f"{source} cannot be opened as a spreadsheet: it may be damaged, have a password, or "
            "be another kind of file. Save the table again as .xlsx or .csv."
        ) from error


@contextmanager
def _panics_unprinted() -> Iterator[None]:
    """Rust prints a panic straight to the process's standard error, past `sys.stderr`."""
    with ExitStack() as afterwards:
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # there may be no console
            original = os.dup(_STANDARD_ERROR)
            afterwards.callback(os.close, original)
            afterwards.callback(os.dup2, original, _STANDARD_ERROR)
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield


def _grid(book: Any, name: str, rows: int | None = None) -> list[list[str]]:
    """A sheet's cells, below an empty row for each that it starts with, to keep line numbers."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    above: list[list[str]] = [[]] * (sheet.start[0] if sheet.start else 0)
    return above + [list(map(as_cell, row)) for row in sheet.to_python(nrows=rows)]


def _chosen(names: list[str], sheet: str | int, source: str) -> str:
    """A sheet by its name, or by its number counted from 1."""
    choices = {str(number): name for number, name in enumerate(names, 1)}
    if isinstance(sheet, str):
        choices |= {name.strip().casefold(): name for name in names}
    if name := choices.get(str(sheet).strip().casefold()):
        return name
    listed = ", ".join(f"{number}: {name}" for number, name in enumerate(names, 1))
    raise InputError(
        f"{source} has no sheet {sheet!r}.{did_you_mean(str(sheet), names)} "
        f"Its sheets are {listed}."
    )


def _default(book: Any, names: list[str]) -> str:
    if len(names) < 2:
        return (names or book.sheet_names or [""])[0]
    return max(names, key=lambda name: _promise(_grid(book, name, SAMPLE_ROWS)))


def _promise(grid: list[list[str]]) -> tuple[bool, bool, bool]:
    """How much a sheet looks like data, and not like a cover or a page of notes."""
    filled = [[cell for cell in row if cell.strip()] for row in grid]
    wide = [row for row in filled if len(row) > 1]
    return sum(any(map(is_number, row)) for row in wide) >= 3, len(wide) >= 2, any(filled)
