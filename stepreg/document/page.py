"""The shell and styles that make HTML a page of its own, or a guest in a notebook."""

import os
import re
from base64 import b64encode
from functools import cache
from importlib.resources import files

from stepreg.document.characters import as_html

ASSETS = files("stepreg.document") / "assets"

PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{css}</style>
</head>
<body>
<main class="stepreg">
{body}
</main>{scripts}
</body>
</html>
"""


def page(title: str, body: str, *, css: str = "", script: str = "") -> str:
    """A page that needs no other file. The title is plain text; the rest goes in as it is."""
    styles = _rules("page.css") + stylesheet(font="<math" in body or "<math" in script) + css
    scripts = f"\n<script>{script}</script>" if script else ""
    name = as_html(title) or "stepreg"
    return PAGE.format(title=name, css=styles, body=body, scripts=scripts)


def embedded(fragment: str) -> str:
    """A fragment with its styles, for a notebook. The host's MathJax is told to leave it alone.

    A site that loads `stylesheet()` once sets STEPREG_SHARED_STYLES, to save repeating it.
    """
    shared = os.environ.get("STEPREG_SHARED_STYLES")
    styles = "" if shared else f"<style>{stylesheet(font='<math' in fragment)}</style>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{styles}{fragment}</div>'


@cache
def stylesheet(font: bool = True) -> str:
    """Rules that touch nothing outside `class="stepreg"`, with the maths font if it is wanted."""
    if not font:
        return _rules("document.css")
    data = b64encode((ASSETS / "stepreg-math.woff2").read_bytes()).decode()
    face = f'@font-face{{font-family:"Stepreg Math";src:url(data:font/woff2;base64,{data})}}'
    return face + _rules("document.css")


@cache
def _rules(name: str) -> str:
    """A style sheet without its comments and indentation."""
    source = (ASSETS / name).read_text(encoding="utf-8")
    return " ".join(re.sub(r"/\*.*?\*/", "", source, flags=re.S).split())
