"""Between a document's states and what a .nodelens file holds."""

from dataclasses import asdict, replace

from nodelens.formats.options import ReadReport
from nodelens.formats.project import Project
from nodelens.workspace.documents.columns import first_columns
from nodelens.workspace.documents.history import State
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.documents.reading import Reading


def _saved(state: State) -> Project:
    return Project(
        state.whole.graph,
        state.columns,
        state.positions,
        state.filters,
        asdict(state.look),
        dict(state.settings),
        state.whole.read_report.y_up,
        what=state.what,
        layout=state.layout,
    )


def project_of(past: list[State], present: State, future: list[State]) -> Project:
    return replace(_saved(present), past=tuple(map(_saved, past)), future=tuple(map(_saved, future)))


def states_of(project: Project, opened: OpenGraph) -> tuple[list[State], State, list[State]]:
    """The past, the present and the future. ``opened`` holds the present graph."""
    opened.reading, opened.read_report.project = Reading(opened.graph), None
    if project.positions is not None:
        opened.positions.place(project.positions)
    wholes = {project.graph: opened}

    def restored(saved: Project) -> State:
        if saved.graph not in wholes:
            wholes[saved.graph] = OpenGraph(saved.graph, Reading(saved.graph), ReadReport(y_up=saved.y_up))
        whole = wholes[saved.graph]
        columns = {column.key: column for column in (*first_columns(whole.graph), *saved.stored)}
        look = Look().changed(saved.look)
        return State(
            whole,
            tuple(column for column in columns.values() if column.key not in whole.graph.nodes),
            saved.filters,
            look,
            saved.settings,
            saved.what,
            saved.layout,
            saved.positions,
        )

    return list(map(restored, project.past)), restored(project), list(map(restored, project.future))
