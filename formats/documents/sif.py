"""Cytoscape's SIF: a node, a kind of interaction, and the nodes that it has this with."""

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.documents.collector import Collector
from nodelens.formats.source import Source

_USUAL_KINDS = {
    "pp",
    "pd",
    "pr",
    "rc",
    "cr",
    "gl",
    "pm",
    "mp",
    "interacts",
    "interacts-with",
    "interacts with",
}


def _rows(text: str) -> list[tuple[int, list[str]]]:
    """Return the number and the cells of each line that is neither blank nor a comment.

    Names may hold spaces only in a file that has tabs.
    """
    separator = "\t" if "\t" in text else None
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    return [
        (number, [cell.strip() for cell in line.split(separator) if cell.strip()])
        for number, line in lines
        if not line.startswith("# ")
    ]


def recognises(head: str) -> bool:
    rows = [row for _, row in _rows(head.rpartition("\n")[0] or head) if len(row) > 1]
    return bool(rows) and all(len(row) > 2 and row[1] in _USUAL_KINDS for row in rows)


def read(source: Source) -> Graph:
    collector = Collector(source)
    rows = _rows(source.text)
    for node in dict.fromkeys(name for _, row in rows for name in (row[0], *row[2:])):
        collector.add_node(node, {})
    for line, (node, *rest) in rows:
        if len(rest) == 1:
            raise InputError(
                f"Expected a node, an interaction and its targets, not {quote(f'{node} {rest[0]}')}.", line
            )
        for target in rest[1:]:
            collector.add_edge(node, target, {"interaction": rest[0]}, line=line)
    return collector.graph(directed=False)
