"""Reading a page: run its code, then write the values that it quotes into its text.

The values go in before the Markdown is parsed, so they can stand in mathematics, in captions
and in quick checks, and the downloaded notebook has them too.
"""

import json
import os
import re
from tempfile import TemporaryDirectory

from myst_nb.core.read import read_myst_markdown_notebook
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode, v4
from sphinx.util import logging
from traitlets.config import Config

from book import ROOT
from book.extension import quoting

LOGGER = logging.getLogger(__name__)
SECONDS_A_CELL = 120
ENVIRONMENT = {
    # Lessons run this checkout's stepreg, whichever is installed.
    "PYTHONPATH": os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")]),
    "STEPREG_SHARED_STYLES": "1",
    "MPLBACKEND": "Agg",
    "OPENBLAS_NUM_THREADS": "1",
}

#: Runs first, unseen. Figures become SVG, and `_quote` reports values as JSON.
PRELUDE = """
def _svg(figure):
    from stepreg.plots.style import image
    return image(figure).decode()

def _quote(*values):
    import json
    print(json.dumps(values, default=lambda v: v.tolist() if hasattr(v, "tolist") else str(v)))

_formatter = get_ipython().display_formatter
_formatter.active_types = ["text/plain", "text/html", "text/latex", "image/svg+xml"]
_formatter.formatters["image/svg+xml"].for_type_by_name("matplotlib.figure", "Figure", _svg)
"""


def read(text: str) -> NotebookNode:
    notebook = read_myst_markdown_notebook(text, add_source_map=True)
    if "kernelspec" in notebook.metadata:
        try:
            _run(notebook)
        except CellExecutionError as error:
            title = "".join(re.findall(r"^# (.*)", text, re.M)[:1])
            LOGGER.warning("The code of '%s' failed. %s", title, error)
    return notebook


def _run(notebook: NotebookNode) -> None:
    """After each cell that quotes values comes an extra one, which works them out."""
    cells, quotes = [v4.new_code_cell(PRELUDE)], []
    for cell in notebook.cells:
        cells.append(cell)
        if wanted := [code for text in _prose(cell).values() for code in quoting.expressions(text)]:
            cells.append(v4.new_code_cell("_quote(\n" + ",\n".join(wanted) + "\n)"))
            quotes.append((cell, cells[-1]))
    with TemporaryDirectory() as folder:
        # Where there are socket files, kernels that start together cannot clash over a port.
        sockets = {"transport": "ipc", "ip": f"{folder}/.kernel"} if os.name == "posix" else {}
        settings = Config(KernelManager=sockets)
        client = NotebookClient(v4.new_notebook(), timeout=SECONDS_A_CELL, config=settings)
        client.nb.cells = cells
        client.execute(cwd=folder, env=os.environ | ENVIRONMENT)
    notebook.metadata["language_info"] = client.nb.metadata["language_info"]
    for cell, quote in quotes:
        _fill(cell, "".join(out.text for out in quote.outputs if out.get("name") == "stdout"))
    for cell in notebook.cells:
        _make_figure(cell)


def _prose(cell: NotebookNode) -> dict[str, str]:
    """A Markdown cell's text, or the words that go with a code cell's figure."""
    if cell.cell_type == "markdown":
        return {"source": cell.source}
    return {key: cell.metadata[key] for key in ("caption", "alt") if key in cell.metadata}


def _fill(cell: NotebookNode, printed: str) -> None:
    values = iter(json.loads(printed))
    holder = cell if cell.cell_type == "markdown" else cell.metadata
    holder.update({key: quoting.filled(text, values) for key, text in _prose(cell).items()})


def _make_figure(cell: NotebookNode) -> None:
    """Put a cell's `caption`, `alt` and `name` where MyST-NB looks for them."""
    if not any("image/svg+xml" in out.get("data", {}) for out in cell.get("outputs", [])):
        return
    about = cell.metadata
    if "caption" not in about or "alt" not in about:
        LOGGER.warning("A figure needs a caption and alt text. Its code is:\n%s", cell.source)
        return
    figure = {"caption": about.caption, "name": about.get("name")}
    about["mystnb"] = {"figure": figure, "image": {"alt": about.alt}}
