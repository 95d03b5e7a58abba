"""A graph that waits on disk, so that a server's memory has a bound."""

import weakref
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nodelens.algorithms.graph import Graph
from nodelens.formats.projects.file import read_own_project
from nodelens.formats.projects.project import Project, SavedState
from nodelens.formats.recipes.building import Recipe
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.history import sources_of
from nodelens.workspace.documents.open_graph import OpenGraph

# With adjacencies, and the results of a visit to the usual pages.
_BYTES_AN_EDGE = 88
_BYTES_A_RECORD = 12
_BYTES_A_NODE = 1500
_BYTES_A_CELL = 16
_BYTES_A_GRAPH = 1_000_000


def stamp_of(path: Path) -> tuple[int, int, int] | None:
    """Return what changes whenever the file is replaced, or None if there is no such file."""
    with suppress(OSError):
        found = path.stat()
        return found.st_mtime_ns, found.st_size, found.st_ino
    return None


def bytes_held(document: Document) -> int:
    """Estimate a document's memory, from its sources and the graphs on show and kept for undo."""
    sources = sources_of({state.recipe for state in (document.state, *document.past, *document.future)})
    graphs = {
        document.shown.graph,
        *document.builder.graphs,
        *(one for one in sources if isinstance(one, Graph)),
    }
    packed = sum(len(one.packed.content) for one in sources if not isinstance(one, Graph))
    return (
        _BYTES_A_GRAPH
        + packed
        + sum(
            _BYTES_AN_EDGE * len(graph.sources)
            + _BYTES_A_RECORD * len(graph.record_arrays.sources)
            + _BYTES_A_NODE * graph.n
            + _BYTES_A_CELL * (graph.nodes.size + graph.record_arrays.data.size)
            for graph in graphs
        )
    )


def document_of(project: Project, name: str | None = None) -> Document:
    return Document(OpenGraph.of_work(project), name, project.origin if name else "")


def _with_shared(project: Project, graph: Graph, recipe: Recipe) -> Project:
    """Return the project with the copies of its graph and its recipe that are in memory already."""

    def shared(states: tuple[SavedState, ...]) -> tuple[SavedState, ...]:
        return tuple(replace(one, recipe=recipe) if one.recipe is project.recipe else one for one in states)

    return replace(
        project, graph=graph, recipe=recipe, past=shared(project.past), future=shared(project.future)
    )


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
    recipe: "weakref.ref[Recipe] | None" = None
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
            weakref.ref(whole.recipe),
            stamp_of(path),
        )

    def load(self) -> Document:
        project = read_own_project(self.path)
        if stamp_of(self.path) != self.stamp:  # another server may have saved its own work there
            return document_of(project, self.id)
        graph = self.graph() if self.graph else None
        recipe = self.recipe() if self.recipe else None
        document = document_of(_with_shared(project, graph, recipe) if graph and recipe else project, self.id)
        document.shown.answer_to(self.key or document.shown.key)
        document.is_lesson = self.is_lesson
        return document
