"""Work a regression through, step by step, as a teacher would on the board."""

from argparse import ArgumentParser, Namespace

from stepreg.cli import options

EXAMPLES = """examples:
  stepreg explain study "marks ~ hours"
  stepreg explain study "marks ~ hours" b1 r_squared --method sums
  stepreg explain study "marks ~ hours" --at hours=5 --row 3 -o working.html"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument(
        "quantities",
        nargs="*",
        default=[],
        metavar="QUANTITY",
        help="show only the steps that lead to these, such as b1, r or se_b1",
    )
    options.add_question(parser)
    options.add_output(parser)


def run(args: Namespace) -> int:
    fit = options.fit_from(args)
    asked = options.question_options(args, fit.model.design.asked.inputs)
    options.emit(fit.explain(*options.names(args.quantities), **asked), args)
    return 0
