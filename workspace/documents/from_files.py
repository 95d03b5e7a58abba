"""A document for the commands that need no dashboard."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.formats.options import ReadReport
from nodelens.formats.reading import read_options
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.reading import Reading, files_at


def document_from(files: Sequence[Path], nodes: Sequence[Path] | None = None, **options: Any) -> Document:
    reading, report = Reading(files_at(files), files_at(nodes or ()), read_options(**options)), ReadReport()
    return Document(OpenGraph(reading.read(report), reading, report))


def document_of(graph: Graph) -> Document:
    """Positions in the nodes' columns have y upward, as in a plot."""
    return Document(OpenGraph(graph, Reading(graph), ReadReport(y_up=True)))
