"""Edit: draw and erase on the canvas, and watch the measures change."""

from functools import partial

import dash_mantine_components as dmc
import pandas as pd
from dash import ALL, Input, State, ctx, dcc, html, set_props

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.measure import Parameter, Settings
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.algorithms.structure.summary import summary
from nodelens.components.attributes import labelled
from nodelens.components.forms.controls import Controls, control, settings
from nodelens.components.frame.callback_types import Child, Children, Selected
from nodelens.components.frame.changes import FOLLOWS, change
from nodelens.components.frame.page import PAGE_GRAPH, TOOLS, Page, slot
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.numbers import number
from nodelens.components.results.results_table import results_table
from nodelens.components.text import fold, hint
from nodelens.formats.recipes.steps import AddColumn, AddEdge, AddNode, RemoveEdge, RemoveNodes
from nodelens.formats.values.look_alikes import loosely
from nodelens.pages.opening import ask_to_open
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

page = Page(
    "/edit",
    "Edit",
    TOOLS,
    edits=True,
    stays=True,
    words=("Add or delete a node", "Add or remove an edge", "Draw a graph"),
)
_TOOL = Parameter(
    "tool", "A click will", "draw", choices={"draw": "Draw", "erase": "Erase", "select": "Select"}
)
_HOW = {
    "draw": "Click an empty spot for a new node. Click two nodes to link them.",
    "erase": "Click a node or an edge to remove it.",
    "select": "Click a node, or Shift-drag around several.",
}
_WATCHED = {
    "nodes": "Nodes",
    "edges": "Edges",
    "components": "Components",
    "mean_degree": "Mean degree",
    "density": "Density",
    "triangles": "Triangles",
    "mean_clustering": "Mean clustering",
    "mean_path_length": "Mean path length",
    "diameter": "Diameter",
}


def _box(name: str, label: str) -> dmc.TextInput:
    return dmc.TextInput(id=name, value="", placeholder=label, size="xs", flex=1, **labelled(label))


def _tools(*children: Child, **buttons: str) -> html.Div:
    made = [
        html.Button(label, id=name.replace("_", "-"), className="tool") for name, label in buttons.items()
    ]
    return html.Div([*children, *made], className="row unbroken")


@page.layout
def layout(_opened: OpenGraph) -> Children:
    of_what = dmc.SegmentedControl(id="column-of", data=["Nodes", "Edges"], value="Nodes", size="xs")
    holds = dmc.SegmentedControl(id="column-holds", data=["Text", "Numbers"], value="Text", size="xs")
    return [
        control("edit", _TOOL, {}),
        slot("edit-tool"),
        _tools(blank_graph="Start an empty graph", remove_selected="Remove the selected nodes"),
        fold(
            "Type an edit",
            _tools(_box("edit-source", "A node"), _box("edit-target", "Another")),
            _tools(typed_add="Add the node, or link the two", typed_remove="Remove it, or their edge"),
            html.Div(id="twin-question"),
        ),
        fold(
            "Add a column",
            _tools(of_what, holds),
            _tools(_box("column-name", "Its name"), add_column="Add"),
            hint("Fill it in on the Table page."),
        ),
        slot("watched"),
    ]


@page.panel("edit-tool", Controls("edit"))
def tool(_opened: OpenGraph, values: Settings) -> Children:
    chosen = settings([_TOOL], values)["tool"]
    return [hint(_HOW[chosen], " Ctrl+Z undoes."), None if chosen == "select" else show("edit", edits=chosen)]


@page.panel("watched", FOLLOWS)
def watched(opened: OpenGraph, _key: str) -> Children:
    now = opened.results.run("summary", "Measuring", summary, samples=affordable_samples(opened.graph))
    document = workspace().document(opened.key)
    seen = document.figures = dict(
        [*(one for one in document.figures.items() if one[0] != opened.key), (opened.key, now)][-2:]
    )
    before = next(iter(seen.values()))

    def text(value: float | None) -> str:
        return "–" if value is None else number(value)

    rows = [
        (title, text(before[name]) * (before[name] != now[name]), html.Strong(text(now[name])))
        for name, title in _WATCHED.items()
    ]
    about = "Paths are those of the largest component" + ("." if now["paths_exact"] else ", and estimated.")
    if opened.graph.directed:
        about += " Only the pairs with a path along the arrows count."
    return [
        results_table(["Filtered graph" if opened.whole else "Measure", "Before", "Now"], rows),
        hint(about),
    ]


@page.callback(Input("blank-graph", "n_clicks"))
def start_blank(clicks: int | None) -> None:
    if clicks:
        ask_to_open("blank", "an empty graph")


def _near_twin(whole: OpenGraph, text: str) -> str | None:
    """Return the id of a node whose id or name differs from a new one only by a slip of the keys."""
    if text in whole.graph.ids:
        return None
    wanted = loosely(pd.Index([text]))[0]
    alike = (loosely(whole.graph.ids) == wanted) | (loosely(pd.Index(whole.names)) == wanted)
    if alike.any():
        return whole.graph.ids[alike.argmax()]
    return None


def _twin_question(whole: OpenGraph, ends: list[str]) -> html.Div | None:
    """Return a question if a typed name is nearly that of a node, and else None.

    Each answer holds the ends that it means.
    """
    meant = [_near_twin(whole, end) or end for end in ends]
    if meant == ends:
        return None
    new, twin = next((end, other) for end, other in zip(ends, meant, strict=True) if end != other)
    known = quote(whole.names[twin])
    use = html.Button(f"Use {known}", id={"typed-ends": "known"}, className="tool", hidden=len(ends) < 2)
    add = html.Button(f"Add {quote(new)} as a new node", id={"typed-ends": "new"}, className="tool")
    answers = dcc.Store("twin-answers", data={"known": meant, "new": ends})
    question = html.P(f"There is no {quote(new)}, but there is {known}.")
    return html.Div([question, html.Div([use, add], className="row"), answers], className="notice stack")


def _add(document: Document, ends: list[str]) -> None:
    if len(ends) == 1:
        document.edit(AddNode(ends[0]))
        return
    new = [AddNode(end) for end in dict.fromkeys(ends) if end not in document.whole.graph.ids]
    document.edit(*new, AddEdge(ends[0], ends[1]))


@page.callback(
    Input("typed-add", "n_clicks"),
    Input("typed-remove", "n_clicks"),
    State("edit-source", "value"),
    State("edit-target", "value"),
    PAGE_GRAPH,
)
def typed(added: int | None, removed: int | None, source: str, target: str, key: str) -> None:
    def make(document: Document) -> bool:
        if not (ends := [document.whole.id_of(text.strip()) for text in (source, target) if text.strip()]):
            raise InputError("Type a node's id or name first.")
        if ctx.triggered_id == "typed-add":
            question = _twin_question(document.whole, ends)
        else:
            question = None
        set_props("twin-question", {"children": question})
        if question is not None:
            return False
        if ctx.triggered_id == "typed-add":
            _add(document, ends)
        elif len(ends) > 1:
            document.edit(RemoveEdge(ends[0], ends[1]))
        else:
            document.edit(RemoveNodes(tuple(ends)))
        return True

    if added or removed:
        change(key, make, stays=True)


@page.callback(
    Input({"typed-ends": ALL}, "n_clicks"), State("twin-answers", "data", allow_optional=True), PAGE_GRAPH
)
def answer_about_twin(clicks: list[int | None], answers: dict[str, list[str]], key: str) -> None:
    if any(clicks):
        set_props("twin-question", {"children": None})
        change(key, partial(_add, ends=answers[ctx.triggered_id["typed-ends"]]), stays=True)


@page.callback(Input("remove-selected", "n_clicks"), State("selection", "data"), PAGE_GRAPH)
def remove_selected(clicks: int | None, selection: Selected | None, key: str) -> None:
    def make(document: Document) -> None:
        graph = workspace().get(key).graph
        if not (nodes := selected_nodes(selection, graph.n)):
            raise InputError("Select some nodes first: Shift-drag around them in the picture.")
        document.edit(RemoveNodes(tuple(graph.ids[nodes])))

    if clicks:
        change(key, make, stays=True)


@page.callback(
    Input("add-column", "n_clicks"),
    State("column-name", "value"),
    State("column-of", "value"),
    State("column-holds", "value"),
    PAGE_GRAPH,
)
def add_column(clicks: int | None, name: str, of: str, holds: str, key: str) -> None:
    adding = AddColumn(name.strip(), of_edges=of == "Edges", numeric=holds == "Numbers")
    if clicks and change(key, lambda document: document.edit(adding), stays=True):
        set_props("column-name", {"value": ""})
