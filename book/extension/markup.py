"""Small pieces of HTML, and of Sphinx's tree, that the directives share."""

from collections.abc import Iterable
from html import escape

from docutils import nodes
from sphinx.writers.html5 import HTML5Translator


class Tag(nodes.General, nodes.Element):  # type: ignore[misc]
    """Any HTML element, holding parsed content."""


def tag(name: str, children: Iterable[nodes.Node] = (), /, **attributes: str) -> Tag:
    """`tag("div", children, class_="box", data_kind="key")`"""
    html = {key.rstrip("_").replace("_", "-"): value for key, value in attributes.items()}
    return Tag("", *children, tag=name, html=html)


def visit_tag(writer: HTML5Translator, node: Tag) -> None:
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in node["html"].items())
    targets = "".join(f'<span id="{name}"></span>' for name in node["ids"])
    writer.body.append(f"{targets}<{node['tag']}{attributes}>")


def depart_tag(writer: HTML5Translator, node: Tag) -> None:
    writer.body.append(f"</{node['tag']}>\n")


def raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


def text(name: str, words: str, /, **attributes: str) -> Tag:
    """An element that holds plain words."""
    return tag(name, [nodes.inline("", words)], **attributes)
