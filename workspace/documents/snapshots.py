"""Between a document's states and what a .nodelens file holds."""

from dataclasses import asdict, replace

from nodelens.formats.projects.project import Project, SavedState
from nodelens.workspace.documents.columns import first_columns
from nodelens.workspace.documents.history import State
from nodelens.workspace.documents.look import Look
from nodelens.workspace.documents.open_graph import OpenGraph


def _saved(state: State) -> SavedState:
    return SavedState(
        recipe=state.recipe,
        stored=state.columns,
        positions=state.positions,
        filters=state.filters,
        look=asdict(state.look),
        settings=dict(state.settings),
        what=state.what,
        layout=state.layout,
    )


def project_of(past: list[State], present: State, future: list[State], whole: OpenGraph) -> Project:
    return Project(
        **vars(_saved(present)),
        graph=whole.graph,
        problems=whole.problems,
        past=tuple(map(_saved, past)),
        future=tuple(map(_saved, future)),
    )


def _restored(saved: SavedState) -> State:
    look = Look().changed(saved.look)
    return State(
        saved.recipe,
        saved.stored,
        saved.filters,
        look,
        saved.settings,
        saved.what,
        saved.layout,
        saved.positions,
    )


def states_of(project: Project) -> tuple[list[State], State, list[State]]:
    """Return the past, the present and the future."""
    columns = {column.key: column for column in (*first_columns(project.graph), *project.stored)}
    stored = tuple(column for column in columns.values() if column.key not in project.graph.nodes)
    present = replace(_restored(project), columns=stored)
    return list(map(_restored, project.past)), present, list(map(_restored, project.future))
