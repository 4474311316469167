"""Build the book, and serve it on this computer."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from book import BUILD, BuildError, preview
from book.building import build, server


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="python -m book", description=__doc__)
    top.set_defaults(run=build_and_serve, port=8000)
    commands = top.add_subparsers(title="or do one thing")
    building = commands.add_parser("build", help="build into book/_build/html; a warning fails")
    building.set_defaults(run=build_all)
    serving = commands.add_parser("serve", help="serve the last build")
    serving.add_argument("--port", type=int, default=8000)
    serving.set_defaults(run=serve)
    some = commands.add_parser("preview", help="build only the pages named")
    some.add_argument("pages", nargs="+", help="a lesson's number, or part of a file's name")
    some.add_argument("-o", "--output", type=Path, help="default: book/_build/preview/PAGE")
    some.add_argument("--pictures", action="store_true", help="take screenshots (Playwright)")
    some.add_argument("--phone", action="store_true", help="take them 375 pixels wide")
    some.add_argument("--dark", action="store_true", help="take them in dark mode")
    some.set_defaults(run=show)
    return top


def build_all(args: argparse.Namespace) -> int:
    print("Running every lesson and building the book. This takes a few minutes.", flush=True)
    return report(BUILD, build())


def report(folder: Path, is_clean: bool) -> int:
    print(f"Built {folder / 'html'}", "with no warnings." if is_clean else "WITH WARNINGS.")
    return 0 if is_clean else 1


def build_and_serve(args: argparse.Namespace) -> int:
    build_all(args)
    return serve(args)


def serve(args: argparse.Namespace) -> int:
    with server(BUILD / "html", args.port) as running, suppress(KeyboardInterrupt):
        print(f"The book is at http://127.0.0.1:{running.server_port}/ (Ctrl+C stops)", flush=True)
        running.serve_forever()
    return 0


def show(args: argparse.Namespace) -> int:
    pages = [preview.find(word) for word in args.pages]
    folder = (args.output or BUILD / "preview" / Path(pages[0]).name).resolve()
    status = report(folder, preview.build_only(pages, folder))
    if args.pictures or args.phone or args.dark:
        print(*preview.photograph(pages, folder, phone=args.phone, dark=args.dark), sep="\n")
    return status


if __name__ == "__main__":
    arguments = parser().parse_args()
    try:
        sys.exit(arguments.run(arguments))
    except BuildError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
