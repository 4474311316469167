"""Build a few pages by themselves, and take pictures of them."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import Any

from book import BOOK, ROOT, BuildError
from book.building import build, server

#: The width of the window, and the height of each picture.
DESKTOP, PHONE = (1280, 1800), (375, 1500)


def pages() -> list[str]:
    """Every page in the contents, such as `lessons/04-least-squares`."""
    contents = (BOOK / "_toc.yml").read_text(encoding="utf-8")
    return re.findall(r"(?:root|file): (\S+)", contents)


def find(word: str) -> str:
    """The page that a lesson's number, or a part of a file's name, stands for."""
    wanted = f"/{word:0>2}-" if word.isdigit() else Path(word).with_suffix("").as_posix()
    matches = [page for page in pages() if wanted in page]
    if len(matches) != 1:
        raise BuildError(f"'{word}' must match one of: {', '.join(matches or pages())}.")
    if not (ROOT / f"{matches[0]}.md").exists():
        raise BuildError(f"There is no file {matches[0]}.md.")
    return matches[0]


def build_only(wanted: list[str], folder: Path, variants: int = 1) -> bool:
    """The other pages are cut down to their titles, so that links to them still work."""
    sources = folder / "sources"
    for page in pages():
        original, copy = ROOT / f"{page}.md", sources / f"{page}.md"
        text = original.read_text(encoding="utf-8") if original.exists() else ""
        title = re.findall(r"^# .*", f"{text}\n# {page}", re.M)[0]
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text if page in wanted else title, encoding="utf-8")
    return build(sources, folder, jobs=1, exercise_variants=variants)


@contextmanager
def served(site: Path) -> Iterator[str]:
    """The site's address, for as long as the block runs."""
    with server(site) as running:
        Thread(target=running.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{running.server_port}"
        finally:
            running.shutdown()


def wait_for_mathematics(tab: Any) -> None:
    """MathJax loads by itself, perhaps after the page has gone quiet."""
    tab.wait_for_function("!window.MathJax || Boolean(MathJax.startup?.promise)")
    tab.evaluate("window.MathJax?.startup.promise")


def photograph(wanted: list[str], folder: Path, *, phone: bool, dark: bool) -> Iterator[Path]:
    """Pictures of each page from top to bottom."""
    from playwright.sync_api import FloatRect, sync_playwright

    width, height = PHONE if phone else DESKTOP
    chromium = os.environ.get("STEPREG_CHROMIUM") or shutil.which("chromium")
    with served(folder / "html") as address, sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
        )
        for page in wanted:
            stem = Path(page).name + "-phone" * phone + "-dark" * dark
            for old in folder.glob(f"{stem}-[0-9][0-9].png"):
                old.unlink()
            tab.goto(f"{address}/{page}.html", wait_until="networkidle")
            wait_for_mathematics(tab)
            for error in tab.locator("mjx-merror").all():
                print(f"{page}: bad TeX: {error.get_attribute('data-mjx-error')}")
            for i, top in enumerate(range(0, tab.evaluate("document.body.scrollHeight"), height)):
                clip: FloatRect = {"x": 0, "y": top, "width": width, "height": height}
                file = folder / f"{stem}-{i + 1:02}.png"
                tab.screenshot(path=file, full_page=True, clip=clip, animations="disabled")
                yield file
