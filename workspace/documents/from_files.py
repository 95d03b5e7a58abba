"""A document for the commands that need no dashboard."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.formats.reading import open_work, sources_and_options
from nodelens.formats.recipes.finding import files_at
from nodelens.formats.recipes.reading import Reading
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph


def document_from(
    files: Sequence[Path | str], nodes: Sequence[Path] | None = None, **options: Any
) -> Document:
    sources, chosen = sources_and_options(files, **options)
    reading = Reading(sources, files_at(nodes or ()), chosen)
    return Document(OpenGraph.of_work(open_work(reading)))


def document_of(graph: Graph) -> Document:
    """Return a document with this graph. Positions in the nodes' columns have y upward, as in a plot."""
    return Document(OpenGraph(graph))
