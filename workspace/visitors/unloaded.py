"""A graph that waits on disk, so that a server's memory has a bound."""

import weakref
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nodelens.algorithms.graph import Graph
from nodelens.formats.options import ReadReport
from nodelens.formats.project import Project
from nodelens.formats.project_file import read_project
from nodelens.formats.source import Source
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.reading import Reading

# With adjacencies, and the results of a visit to the usual pages.
_BYTES_AN_EDGE, _BYTES_A_RECORD = 88, 12
_BYTES_A_NODE, _BYTES_A_CELL, _BYTES_A_GRAPH = 1500, 16, 1_000_000


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """Return what changes whenever the file is replaced, or None if there is no such file."""
    with suppress(OSError):
        found = path.stat()
        return found.st_mtime_ns, found.st_size, found.st_ino
    return None


def bytes_held(document: Document) -> int:
    """An estimate, from the sizes of the graphs on show and in the history."""
    graphs = {
        document.shown.graph,
        *(state.whole.graph for state in (document.state, *document.past, *document.future)),
    }
    return _BYTES_A_GRAPH + sum(
        _BYTES_AN_EDGE * len(graph.sources)
        + _BYTES_A_RECORD * len(graph.record_arrays.sources)
        + _BYTES_A_NODE * graph.n
        + _BYTES_A_CELL * (graph.nodes.size + graph.record_arrays.data.size)
        for graph in graphs
    )


def document_of(project: Project, name: str | None = None, same_graph: Graph | None = None) -> Document:
    """``same_graph`` is a copy of the project's that is in memory already."""
    graph = same_graph or project.graph
    opened = OpenGraph(graph, Reading(graph), ReadReport(y_up=project.y_up, project=project))
    return Document(opened, name, project.origin if name else "")


@dataclass
class Unloaded:
    """A document that is only on disk, until a request needs it."""

    id: str
    title: str
    origin: str
    path: Path
    key: str = ""  # which an open tab may still use
    is_lesson: bool = False
    graph: "weakref.ref[Graph] | None" = None  # visitors share the one that the server starts with
    read_as: tuple[Reading, ReadReport] | None = None  # so that its files can still be read in another way
    before_edits: Reading | None = None
    stamp: tuple[int, int, int] | None = None  # of the file for which the four fields above hold

    @classmethod
    def of(cls, document: Document, path: Path) -> "Unloaded":
        whole = document.whole
        return cls(
            document.id,
            whole.graph.name,
            document.origin,
            path,
            document.shown.key,
            document.is_lesson,
            weakref.ref(whole.graph),
            None if isinstance(whole.reading.network, Graph) else (whole.reading, whole.read_report),
            whole.reading.before_edits,
            stamp_of(path),
        )

    def load(self) -> Document:
        project = read_project(Source.load(self.path))
        if stamp_of(self.path) != self.stamp:  # another server may have saved its own work there
            return document_of(project, self.id)
        document = document_of(project, self.id, self.graph() if self.graph else None)
        if self.read_as:
            document.whole.reading, document.whole.read_report = self.read_as
        elif self.before_edits:
            document.whole.reading = replace(document.whole.reading, before_edits=self.before_edits)
        document.shown.key, document.is_lesson = self.key or document.shown.key, self.is_lesson
        return document
