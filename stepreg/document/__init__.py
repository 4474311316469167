"""Documents: headings, equations and tables, and how they look as text, HTML, Markdown and LaTeX.

Working, proofs, feedback and reports are all documents, so each format is written once.
"""

from stepreg.document.document import Document
from stepreg.document.nodes import (
    Block,
    Details,
    Equation,
    Figure,
    Heading,
    Inline,
    Items,
    Link,
    Math,
    Matrix,
    Note,
    Paragraph,
    Span,
    Styled,
    Table,
)

__all__ = [
    "Block",
    "Details",
    "Document",
    "Equation",
    "Figure",
    "Heading",
    "Inline",
    "Items",
    "Link",
    "Math",
    "Matrix",
    "Note",
    "Paragraph",
    "Span",
    "Styled",
    "Table",
]
