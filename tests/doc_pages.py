"""What the README and the docs hold: fenced blocks, inline code, commands and links."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
#: Inline code that starts like this is a command.
COMMAND = re.compile(r"\S*\b(stepreg|python3?|py|pip|pytest|uv|git|npm|node|ruff|mypy|source) ")


class Block(NamedTuple):
    """A fenced block. It may be marked, as in "```yaml file=hw2.yaml"."""

    language: str
    text: str
    file: str = ""
    test: str = ""


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    for token in tokens(page):
        if token.type in ("fence", "code_block"):
            language, *marks = token.info.split(" ")
            yield Block(language, token.content, **dict(mark.split("=") for mark in marks))


def marked(test):
    """The text of each block that is marked `test=NAME`, for the function `test_NAME`."""
    texts = [block.text for page in PAGES for block in blocks(page) if block.test == test]
    assert texts, f"no block is marked test={test}"
    return texts


def inline(page):
    return [child for token in tokens(page) for child in token.children or ()]


def inline_code(page):
    return [child.content for child in inline(page) if child.type == "code_inline"]


def commands(script):
    """The words of each command, as they would be typed in an active environment."""
    for line in re.split(r"\n|&&", script.replace("\\\n", " ")):
        if words := shlex.split(line, comments=True):
            yield (words[0].removeprefix(".venv/bin/"), *words[1:])


def inline_commands(page):
    return list(commands("\n".join(filter(COMMAND.match, inline_code(page)))))


def tool_commands():
    """Every command, in a block or in the text, that is not stepreg's own."""
    scripts = [block.text for page in PAGES for block in blocks(page) if block.language == "sh"]
    every = [*commands("\n".join(scripts)), *(c for page in PAGES for c in inline_commands(page))]
    return sorted({words for words in every if words[0] != "stepreg"})


def run_by_ci():
    """The commands at the top level of `.ci/run`, without the variables set for them."""
    script = (ROOT / ".ci" / "run").read_text(encoding="utf-8")
    return set(commands("\n".join(re.findall(r"^(?:[A-Z_]+=\S+ )*(\S.*)", script, re.M))))
