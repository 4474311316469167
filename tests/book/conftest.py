import os
from pathlib import Path

import pytest

from book import BOOK, BUILD, ROOT, packages
from book.building import build
from book.preview import served, wait_for_mathematics


def _last_change():
    folders = [ROOT / name for name in ("docs", "exercises", "lessons", "stepreg")]
    folders += [BOOK / name for name in ("checker", "extension", "static", "templates")]
    files = [*BOOK.glob("*.*"), *(file for folder in folders for file in folder.rglob("*.*"))]
    return max(file.stat().st_mtime for file in files if file.suffix != ".pyc")


@pytest.fixture(scope="session")
def site():
    """The folder that STEPREG_BOOK names, or else the usual one, built now if it is out of date."""
    packages.install(dev=True)
    if folder := os.environ.get("STEPREG_BOOK"):
        return Path(folder)
    front = BUILD / "html" / "index.html"
    if not front.exists() or front.stat().st_mtime < _last_change():
        assert build(), "the book was built with warnings"
    return front.parent


@pytest.fixture(scope="session")
def address(site):
    with served(site) as address:
        yield address


@pytest.fixture
def visit(browser, address):
    """Open a page as a new reader. A console error or a request to another host fails the test."""
    contexts, faults = [], []

    def only_this_site(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    def open_page(page, **options):
        contexts.append(browser.new_context(reduced_motion="reduce", **options))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(20_000)
        tab.route(lambda url: not url.startswith((address, "blob:")), only_this_site)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("console", lambda said: said.type == "error" and faults.append(said.text))
        tab.goto(f"{address}/{page}.html", wait_until="networkidle")
        wait_for_mathematics(tab)
        return tab

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
