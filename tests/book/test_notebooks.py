"""Each lesson's download is a notebook that reads and runs outside the book."""

import re

import pytest

from book.preview import pages

pytestmark = pytest.mark.external


@pytest.mark.parametrize("page", [page for page in pages() if page.startswith("lessons/")])
def test_a_download_is_plain_markdown_and_runs(site, page, tmp_path):
    import nbformat
    from nbclient import NotebookClient

    name = page.removeprefix("lessons/")
    assert f'href="{name}.ipynb" download' in (site / f"{page}.html").read_text(encoding="utf-8")
    notebook = nbformat.read(site / f"{page}.ipynb", as_version=4)
    nbformat.validate(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    assert re.findall(r":::|```\{|\{\w+\}`|\.md\)|- \[[ x]\]", prose) == []
    assert not any(re.search(r"(from|import) book\b", cell.source) for cell in notebook.cells)
    NotebookClient(notebook, timeout=120).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
