"""Data: open, paste or generate a graph, and see what was read."""

import io
from typing import Any

import dash_mantine_components as dmc
import numpy as np
from dash import ALL, Input, State, ctx, html

from nodelens.algorithms.errors import counted
from nodelens.algorithms.models.catalogue import MODELS
from nodelens.algorithms.models.examples import EXAMPLES
from nodelens.components.controls import Controls, controls, options
from nodelens.components.page import PAGE_GRAPH, Page, slot
from nodelens.components.table import table
from nodelens.components.tabs import tabs
from nodelens.components.text import download, formula, hint, icon, row
from nodelens.components.visitor import workspace
from nodelens.pages.opening import ask_to_open
from nodelens.workspace.open_graph import OpenGraph
from nodelens.workspace.reading import File

page = Page("/", "Data", "")


def _picker(kind: str, class_name: str, *children: Any) -> html.Button:
    marks: dict[str, Any] = {"data-pick": kind}
    return html.Button(list(children), className=class_name, **marks)


def _from_file() -> list[Any]:
    formats = hint("An edge list (CSV, TSV, spaces, SNAP), an adjacency list or matrix, GML, GraphML or GEXF")
    return [
        _picker(
            "file", "drop-zone", icon("upload"), html.Strong("Drop a file anywhere, or choose one"), formats
        )
    ]


def _from_text() -> list[Any]:
    named: dict[str, Any] = {"aria-label": "Text to open"}
    example = "source,target\nAda,Ben\nBen,Cleo"
    text = dmc.Textarea(id="pasted", placeholder=example, autosize=True, minRows=5, maxRows=9, **named)
    return [text, dmc.Button("Open this text", id="open-pasted", size="xs")]


def _from_model() -> list[Any]:
    forms = {
        name: (
            model.title,
            [
                hint(model.meaning),
                *controls("model", model.parameters, None, "model", f"{name}."),
                formula(model.formula),
            ],
        )
        for name, model in MODELS.items()
    }
    return [tabs("model", forms, "model", pills=True), dmc.Button("Generate", id="generate", size="xs")]


def _from_example() -> list[Any]:
    buttons = [
        html.Button(
            [html.Strong(example.title), hint(example.about)], id={"example": name}, className="example"
        )
        for name, example in EXAMPLES.items()
    ]
    return [html.Div(buttons, className="examples")]


def _account(opened: OpenGraph) -> html.Section:
    graph = opened.graph
    direction = None
    if isinstance(opened.reading.network, File):
        choices = options({"undirected": "Undirected", "directed": "Directed"})
        value = "directed" if graph.directed else "undirected"
        direction = dmc.SegmentedControl(id="direction", data=choices, value=value, size="xs")
    notes = graph.notes
    if graph.self_loops and not any("self-loop" in note for note in notes):
        notes.append(
            f"{counted(graph.self_loops, 'self-loop')}: kept in the edge table, but no measure uses them."
        )
    return html.Section(
        [
            html.H2(graph.name),
            html.Ul([html.Li(note) for note in notes], id="notes") if notes else None,
            row(direction, _picker("node table", "tool", icon("upload"), "Add a node table")),
        ],
        className="card",
    )


@page.layout
def layout(opened: OpenGraph) -> list[Any]:
    sources = {
        "file": ("File", _from_file()),
        "paste": ("Paste", _from_text()),
        "generate": ("Generate", _from_model()),
        "examples": ("Examples", _from_example()),
    }
    return [tabs("source", sources, "source"), _account(opened), slot("data-nodes")]


@page.panel("data-nodes")
def nodes(opened: OpenGraph) -> list[Any]:
    frame = opened.node_table().reset_index(allow_duplicates=True)
    edges = download("Edges", f"/api/graphs/{opened.key}/tables/edges.csv", "the edge table")
    return [table(opened, "nodes", "Nodes", frame, "node", np.arange(len(frame)), rows=6, also=edges)]


@page.callback(Input("open-pasted", "n_clicks"), State("pasted", "value"))
def open_pasted(clicks: int | None, text: str | None) -> None:
    if clicks:
        upload = workspace().receive("Pasted text", io.BytesIO((text or "").encode(errors="replace")))
        ask_to_open("file", "the pasted text", upload=upload)


@page.callback(
    Input("generate", "n_clicks"), State("model", "value"), State(Controls("model").component_id, "value")
)
def generate(clicks: int | None, model: str, _values: list[Any]) -> None:
    if clicks:
        ask_to_open("model", MODELS[model].title, model=model, values=Controls.by_name(ctx.states_list[1]))


@page.callback(Input({"example": ALL}, "n_clicks"))
def open_example(clicks: list[int | None]) -> None:
    if any(clicks):
        name = ctx.triggered_id["example"]
        ask_to_open("example", EXAMPLES[name].title, example=name)


@page.callback(Input("direction", "value"), PAGE_GRAPH)
def change_direction(direction: str, key: str) -> None:
    opened = workspace().graphs.get(key)
    if opened and opened.graph.directed != (direction == "directed"):
        ask_to_open("direction", opened.graph.name, graph=key, directed=direction == "directed")
