"""List the data sets that come with stepreg, describe one, or save it as a CSV file."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from stepreg.cli.options import emit
from stepreg.data import DATASETS, Dataset, dataset, read_table
from stepreg.document import Block, Document, Paragraph, Styled, Table
from stepreg.document.files import write_file
from stepreg.document.terminal import write
from stepreg.errors import InputError

EXAMPLES = """examples:
  stepreg data
  stepreg data cars
  stepreg data cars -o cars.csv"""
ROWS_SHOWN = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the data set to describe or save")
    parser.add_argument("-o", "--output", metavar="FILE", help="save the data as a .csv file")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: Namespace) -> int:
    data = dataset(args.name) if args.name else None
    if args.output:
        _save(data, Path(args.output))
    if args.output and not args.json:
        write(f"Saved {args.output}")
    else:
        emit(_description(data) if data else _listing(), Namespace(output=None, json=args.json))
    return 0


def _save(data: Dataset | None, path: Path) -> None:
    if data is None:
        raise InputError("Name the data set to save, as in: stepreg data cars -o cars.csv")
    if path.suffix.lower() != ".csv":
        raise InputError(f"A data set is saved as CSV, so end the name in .csv: {data.name}.csv")
    content = data.csv().encode()
    if path.is_file() and path.read_bytes() != content:
        raise InputError(f"{path} already holds other data. Delete it, or choose another name.")
    write_file(path, content)


def _listing() -> Document:
    rows = [[data.name, f"{data.rows:,}", _title(data)] for data in DATASETS.values()]
    blocks: list[Block] = [
        Table(["Name", "Rows", "Subject"], rows),
        Paragraph(["Describe one with ", Styled("stepreg data NAME", "code"), "."]),
    ]
    return Document("Data sets", blocks, {"datasets": list(map(_facts, DATASETS.values()))})


def _description(data: Dataset) -> Document:
    table = read_table(data.csv()).take(range(ROWS_SHOWN))
    rows = list(zip(*map(table.text, table.names), strict=True))
    columns = [[name, variable.meaning, variable.unit] for name, variable in data.columns.items()]
    blocks: list[Block] = [
        Paragraph(data.description),
        Table(["Column", "Meaning", "Unit"], columns),
        Table(table.names, rows, caption=f"The first {ROWS_SHOWN} of {data.rows:,} rows"),
        Paragraph(f"Credit: {data.credit}. Licence: {data.licence}."),
    ]
    if data.formula:
        command = f'stepreg explain {data.name} "{data.formula}"'
        blocks.append(Paragraph(["Try: ", Styled(command, "code")]))
    return Document(f"{data.name}: {_title(data)}", blocks, _facts(data))


def _title(data: Dataset) -> str:
    return f"{data.title} (simulated)" if data.simulated else data.title


def _facts(data: Dataset) -> dict[str, object]:
    columns = {name: variable._asdict() for name, variable in data.columns.items()}
    return asdict(data) | {"columns": columns}
