"""A graph that waits on disk, so that a server's memory has a bound."""

import weakref
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from nodelens.algorithms.graph import Graph
from nodelens.formats.options import ReadReport
from nodelens.formats.project import Project
from nodelens.formats.project_file import read_project
from nodelens.formats.source import Source
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.reading import Reading
from nodelens.workspace.work import Work

# With adjacencies, and the results of a visit to the usual pages.
_BYTES_AN_EDGE, _BYTES_A_NODE, _BYTES_A_CELL, _BYTES_A_GRAPH = 100, 1500, 16, 1_000_000


def bytes_held(work: Work) -> int:
    """An estimate, from the sizes of the graphs on show and in the history."""
    graphs = {work.shown.graph, *(state.whole.graph for state in (work.state, *work.past, *work.future))}
    return _BYTES_A_GRAPH + sum(
        _BYTES_AN_EDGE * len(graph.sources)
        + _BYTES_A_NODE * graph.n
        + _BYTES_A_CELL * (graph.nodes.size + graph.edge_data.size)
        for graph in graphs
    )


def work_of(project: Project, name: str | None = None) -> Work:
    opened = OpenGraph(project.graph, Reading(project.graph), ReadReport(y_up=project.y_up, project=project))
    return Work(opened, name, project.origin if name else "")


@dataclass
class Sleeper:
    """It wakes with all that a .nodelens file holds, which is not its history."""

    id: str
    title: str
    origin: str
    path: Path
    key: str = ""  # which an open tab may still use
    is_lesson: bool = False
    graph: "weakref.ref[Graph] | None" = None  # visitors share the one that the server starts with
    beside: dict[str, Any] | None = None  # of the whole OpenGraph: what is small, and not in the file

    @classmethod
    def of(cls, work: Work, path: Path) -> "Sleeper":
        whole = work.whole
        beside: dict[str, Any] = {"asked": whole.asked, "clicked_labels": whole.clicked_labels}
        if not isinstance(whole.reading.network, Graph):
            beside |= {"reading": whole.reading, "read_report": whole.read_report}
        graph = weakref.ref(whole.graph)
        return cls(
            work.id, whole.graph.name, work.origin, path, work.shown.key, work.is_lesson, graph, beside
        )

    def wake(self) -> Work:
        project, shared = read_project(Source.load(self.path)), self.graph and self.graph()
        work = work_of(replace(project, graph=shared) if shared else project, self.id)
        vars(work.whole).update(self.beside or {})
        work.shown.key, work.is_lesson = self.key or work.shown.key, self.is_lesson
        return work
