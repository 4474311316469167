"""Every Python block and every `stepreg` command in the README and the docs is run.

A page runs from top to bottom in one namespace, in a folder that holds a copy of `examples/`.
A fenced block that is marked `file=NAME` is saved under that name first.
"""

import io
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

#: These exit with status 1 to say that an answer is wrong, or a claim false.
MAY_DISAGREE = {"check", "solve", "prove"}


def commands(script):
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["stepreg"]:
            yield words[1:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    for folder in ("examples", "exercises"):
        shutil.copytree(ROOT / folder, tmp_path / folder, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    namespace = {}
    for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        language, _, file = block.info.partition(" file=")
        if file:
            Path(file).write_text(block.content, encoding="utf-8")
        elif language == "python":
            exec(compile(block.content, page.name, "exec"), namespace)
        elif language == "sh":
            for arguments in commands(block.content):
                status, _, errors = run(*arguments)
                assert status <= (arguments[0] in MAY_DISAGREE), (arguments, errors)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    tokens = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    inline = [child for token in tokens for child in token.children or ()]
    targets = [child.attrs.get("href") or child.attrs.get("src") for child in inline]
    files = [target.partition("#")[0] for target in targets if target and "://" not in target]
    assert [file for file in files if not (page.parent / file).exists()] == []
