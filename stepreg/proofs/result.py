"""What `prove` returns, and the list of theorems."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from stepreg.document import Block, Document, Heading, Paragraph, Span, Styled, Table
from stepreg.proofs import names


class Result(Document):
    """A document about theorems or a claim. `proved` is True, False, or None if undecided."""

    def __init__(
        self, title: str, blocks: Iterable[Block], theorems: Sequence[Mapping[str, Any]]
    ) -> None:
        super().__init__(title, blocks, {"theorems": theorems})
        verdicts = {theorem["proved"] for theorem in theorems}
        self.proved = False if False in verdicts else None if None in verdicts else True


def contents() -> Result:
    """The theorems by topic. Nothing is checked, so none counts as proved."""
    blocks: list[Block] = []
    for topic, theorems in names.TOPICS.items():
        rows: list[list[Span]] = [[Styled(key, "code"), name] for key, name in theorems.items()]
        blocks += [Heading(topic), Table(["Name", "Theorem"], rows)]
    examples = [names.command("f-t"), names.command('"sum((x - mean_x)*e) = 0"')]
    first, second = (Styled(example, "code") for example in examples)
    blocks += [
        Heading("How to use it"),
        Paragraph(["See a proof: ", first]),
        Paragraph(["Test a claim of your own: ", second]),
    ]
    unchecked: dict[str, Any] = {"assumptions": [], "steps": [], "proved": None}
    listed = [{"id": key, "name": name, **unchecked} for key, name in names.NAMES.items()]
    return Result("Theorems", blocks, listed)
