"""Tables and matrices in a fixed-width font."""

from itertools import zip_longest
from typing import Self

from stepreg.document.layout import Cell, Column, columns, fitted, least_width
from stepreg.document.nodes import Matrix, Table, plain
from stepreg.document.typewriter import Typewriter, flush_left, flush_right, indent, width, wrap

GUTTER = "  "


def table_lines(table: Table, writer: Typewriter, room: int) -> list[str]:
    """A table that is too wide has its words wrapped, and then goes on underneath."""
    caption = wrap(writer.type(table.caption, "emphasis"), room) if table.caption else []
    typed = [_TypedColumn(column, writer) for column in columns(table)]
    if not typed:
        return caption
    fits = fitted([c.width for c in typed], [c.least for c in typed], len(GUTTER), room)
    parts = [_panel(table, [typed[i].at(panel[i]) for i in panel], writer) for panel in fits]
    return caption + [line for part in parts for line in ["", *part]][1:]


def matrix_lines(matrix: Matrix, writer: Typewriter, room: int) -> list[str]:
    """The name stands beside the middle row, or above a matrix that leaves no room for it."""
    name = writer.type([matrix.name, f" {matrix.relation} "])
    grid = Table([], matrix.rows)
    typed = [_TypedColumn(column, writer) for column in columns(grid)]
    rows = [line for i in range(len(matrix.rows)) for line in _row(typed, i)] if typed else []
    left, right = _bracket("[⎡⎢⎣", len(rows)), _bracket("]⎤⎥⎦", len(rows))
    rows = [
        writer.type(f"{left[i]} ") + row + writer.type(f" {right[i]}") for i, row in enumerate(rows)
    ]
    if rows and width(name + rows[0]) <= room:
        middle = (len(rows) - 1) // 2
        return [flush_left(name * (i == middle), width(name)) + row for i, row in enumerate(rows)]
    if rows and width(rows[0]) + 2 <= room:
        return [name, *indent(rows, 2)]
    return [name, *indent(table_lines(_numbered(matrix), writer, room - 2), 2)]


def _bracket(pieces: str, height: int) -> str:
    """A bracket's character for each line, from its pieces: whole, top, middle and bottom."""
    return pieces[0] if height == 1 else pieces[1] + pieces[2] * (height - 2) + pieces[3]


def _numbered(matrix: Matrix) -> Table:
    """A matrix too wide for brackets, as a table whose rows and columns are numbered."""
    header = [f"column {j + 1}" for j in range(max(map(len, matrix.rows), default=0))]
    if any("…" in row for row in matrix.rows):  # With cells left out, the numbers are not known.
        return Table([], matrix.rows)
    return Table(["", *header], [[f"row {i}", *row] for i, row in enumerate(matrix.rows, 1)])


class _TypedColumn:
    """A column's text, with its width and the least that it can do with."""

    def __init__(self, column: Column, writer: Typewriter) -> None:
        self.heading = writer.type(column.heading, "strong")
        self.cells = [self._cell(cell, writer) for cell in column.cells]
        self.flush = flush_right if column.is_numeric else flush_left
        self.width = max(map(width, [self.heading, *self.cells]))
        self.least = least_width(column, lambda content: width(writer.type(content)))

    def at(self, its_width: int) -> Self:
        self.width = its_width
        return self

    @staticmethod
    def _cell(cell: Cell, writer: Typewriter) -> str:
        return writer.type(cell.content) + " " * len(cell.padding)

    def lines(self, typed: str) -> list[str]:
        return [self.flush(line, self.width) for line in wrap(typed, self.width)]


def _panel(table: Table, typed: list[_TypedColumn], writer: Typewriter) -> list[str]:
    across = sum(column.width + len(GUTTER) for column in typed) - len(GUTTER)
    rule = writer.type("─" * across, "muted")
    lines = [*_header(typed), rule] if any(map(plain, table.header)) else []
    for index in range(len(table.rows) + len(table.footer)):
        lines += [rule] * (index == len(table.rows)) + _row(typed, index)
    return lines


def _header(typed: list[_TypedColumn]) -> list[str]:
    """Headings of unequal depth sit on the rule."""
    return _side_by_side(typed, [column.lines(column.heading)[::-1] for column in typed])[::-1]


def _row(typed: list[_TypedColumn], index: int) -> list[str]:
    return _side_by_side(typed, [column.lines(column.cells[index]) for column in typed])


def _side_by_side(typed: list[_TypedColumn], cells: list[list[str]]) -> list[str]:
    return [
        GUTTER.join(part or " " * column.width for column, part in zip(typed, line, strict=True))
        for line in zip_longest(*cells)
    ]
