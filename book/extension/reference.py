"""Back matter that is generated from the package, and so cannot drift from it."""

from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from stepreg.data import DATASETS
from stepreg.proofs.names import TOPICS


class Generated(SphinxDirective):
    """A directive that stands for some Markdown."""

    def run(self) -> list[nodes.Node]:
        return self.parse_text_to_nodes("\n".join(self.lines()), allow_section_headings=True)

    def lines(self) -> Iterator[str]:
        raise NotImplementedError


class FormulaSheet(Generated):
    pass


class ProofList(Generated):
    def lines(self) -> Iterator[str]:
        for topic, theorems in TOPICS.items():
            yield f"## {topic}"
            yield from (f"```{{proof}} {name}\n```" for name in theorems)


class DataSets(Generated):
    def lines(self) -> Iterator[str]:
        yield "| Name | Rows | Subject |\n| --- | --: | --- |"
        for name, data in DATASETS.items():
            yield f"| [`{name}`](#data-{name}) | {data.rows:,} | {data.title} |"
        for name, data in DATASETS.items():
            yield f"\n(data-{name})=\n## {data.title}\n\n{_literal(data.description)}\n"
            yield "| Column | Meaning | Unit |\n| --- | --- | --- |"
            for column, about in data.columns.items():
                yield f"| `{column}` | {_literal(about.meaning)} | {_literal(about.unit)} |"
            yield f"\n{self.download(name)} or load it with `sr.load(\"{name}\")`."
            yield f"\n**Source:** {_literal(data.credit)} **Licence:** {_literal(data.licence)}"

    def download(self, name: str) -> str:
        file = Path(self.env.app.outdir, "data", f"{name}.csv")
        file.parent.mkdir(exist_ok=True)
        file.write_text(DATASETS[name].csv(), encoding="utf-8")
        return f'<a href="../data/{file.name}" download>Download {file.name}</a>'


def _literal(words: str) -> str:
    return "".join("\\" + each if each in "$*_|<" else each for each in " ".join(words.split()))
