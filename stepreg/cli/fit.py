"""Fit a model, and print its coefficient table and summary."""

from argparse import ArgumentParser, Namespace

from stepreg.cli import options

EXAMPLES = """examples:
  stepreg fit study "marks ~ hours"
  stepreg fit penguins "body_mass_g ~ flipper_length_mm * species" --json"""


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    for name in ("level", "digits"):
        parser.add_argument(f"--{name}", help=options.QUESTION_OPTIONS[name])
    options.add_output(parser)


def run(args: Namespace) -> int:
    options.emit(options.fit_from(args).summary(level=args.level, digits=args.digits), args)
    return 0
