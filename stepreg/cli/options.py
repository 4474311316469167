"""Arguments that several commands share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stepreg.document import Document
from stepreg.document.terminal import write
from stepreg.errors import InputError

if TYPE_CHECKING:
    from stepreg.api.fit import Fit

QUESTION_OPTIONS = {
    "row": "one observation's residual, leverage and influence; rows count from 1",
    "level": "confidence level of intervals (default 0.95)",
    "alpha": "significance level of tests (default 1 - level)",
    "null": "the slope under the null hypothesis (default 0)",
    "alternative": "two-sided (default), less or greater",
    "method": "deviations (default), or sums for the computational formulas",
    "digits": "significant figures shown (default 4)",
}


def add_data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", help="a CSV file or spreadsheet, a bundled name, or - to paste"
    )
    parser.add_argument("formula", metavar="FORMULA", help='the model, such as "marks ~ hours"')
    parser.add_argument("--weights", metavar="COLUMN", help="weight the rows by this column")
    parser.add_argument("--sheet", help="the sheet of a spreadsheet to read")
    parser.add_argument("--decimal", metavar="MARK", help="the file's decimal mark: . or ,")


def fit_from(args: Namespace) -> Fit:
    from stepreg.api.fit import fit
    from stepreg.data import read_table

    if "~" in args.data and "~" not in args.formula:
        raise InputError(f'The data comes before the formula: {args.formula} "{args.data}".')
    table = read_table(args.data, sheet=args.sheet, decimal=args.decimal)
    return fit(args.formula, table, weights=args.weights)


def add_question(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--at",
        action="append",
        metavar="NAME=VALUE",
        help="predict at this value; give it once for each predictor",
    )
    for name, meaning in QUESTION_OPTIONS.items():
        parser.add_argument(f"--{name}", help=meaning)


def question_options(args: Namespace) -> dict[str, Any]:
    """The options that were given, as keywords for `Question.of` or `fit.explain`."""
    options = {name: getattr(args, name) for name in QUESTION_OPTIONS}
    if args.at:
        # "a=1,b=2" is two values, but the comma of "a=1,5" is a decimal mark.
        each = [one for text in args.at for one in re.split(r"[,;]\s*(?=[^,;=]+=)", text)]
        options["at"] = pairs(each)
    return {name: value for name, value in options.items() if value is not None}


def pairs(arguments: Iterable[str]) -> dict[str, str]:
    """Read NAME=VALUE arguments.

    >>> pairs(["b1=0.697", "r = 0.93"])
    {'b1': '0.697', 'r': '0.93'}
    """
    values: dict[str, str] = {}
    for argument in arguments:
        name, equals, value = (part.strip() for part in argument.partition("="))
        if not (name and equals):
            raise InputError(
                f"'{argument[:60]}' should be NAME=VALUE, with no spaces round the = sign."
            )
        if name in values:
            raise InputError(f"{name} is given twice. Give it once.")
        values[name] = value
    return values


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="save as .html, .md, .tex, .txt or .json"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def emit(document: Document, args: Namespace) -> None:
    """Print or save a result, as the options ask."""
    if args.output:
        _refuse_to_overwrite(Path(args.output), getattr(args, "data", None))
        document.save(args.output)
    if args.json:
        print(document.to_json())
    elif args.output:
        write(f"Saved {args.output}")
    else:
        document.print()


def _refuse_to_overwrite(output: Path, data: str | None) -> None:
    if data and output.exists() and output.resolve() == Path(data).resolve():
        raise InputError(f"{output} is the data file. Save under another name.")
