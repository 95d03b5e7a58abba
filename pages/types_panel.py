"""The part of the Data page that shows a graph's types, and makes the network of one through the others."""

import dash_mantine_components as dmc
import numpy as np
from dash import Input, Output, State, html

from nodelens.algorithms.core.node_types import type_path
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.components.attributes import labelled
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.frame.visitor import workspace
from nodelens.components.network_view.schema_picture import schema_picture
from nodelens.components.text import hint
from nodelens.pages.opening import ask_to_open
from nodelens.workspace.documents.open_graph import OpenGraph

panels = Panels()
_HOW = {"shared": "that share", "direct": "to each"}
_CHOICES = [Input(name, "value") for name in ("along-first", "along-how", "along-last")]


def _menu(name: str, label: str, choices: dict[str, str], value: str) -> dmc.Select:
    data = [{"value": one, "label": title} for one, title in choices.items()]
    return dmc.Select(
        id=name, data=data, value=value, allowDeselect=False, size="xs", flex=1, **labelled(label)
    )


def layout(opened: OpenGraph) -> html.Section | None:
    graph = (opened.whole or opened).graph
    if not (types := graph.node_types):
        return None
    counts = dict(zip(types.names, np.bincount(types.codes).tolist(), strict=True))
    across = graph.schema.query("source_type != target_type").nlargest(1, "records")
    parts: Children = [html.H3(f"{len(counts)} types of node"), schema_picture(graph.schema, counts, 3)]
    for first, last in zip(across["source_type"], across["target_type"], strict=True):
        names = {name: name for name in types.names if name}
        menus = [
            _menu("along-first", "Link the nodes of the type", names, first),
            _menu("along-how", "How they are linked", _HOW, "shared"),
            _menu("along-last", "Through the type", names, last),
        ]
        parts += [
            hint("Make the network of one type, as a second graph. Link the nodes of the type:"),
            html.Div(menus, className="row unbroken"),
            html.Div(
                [hint(html.Span(id="along-path")), html.Button("Open it", id="along", className="tool")],
                className="row unbroken",
            ),
        ]
    return html.Section(parts, className="card")


def _path(graph: Graph, first: str, how: str, last: str) -> list[str]:
    if first == last:
        raise InputError("Choose two different types.")
    path = type_path(graph, first, last)
    return [*path, *path[-2::-1]] if how == "shared" else path


@panels.callback(Output("along-path", "children"), *_CHOICES, PAGE_GRAPH, on_load=True)
def show_path(first: str, how: str, last: str, key: str) -> str:
    try:
        return "Along " + " – ".join(_path(workspace().document(key).whole.graph, first, how, last))
    except InputError as error:
        return error.message


@panels.callback(
    Input("along", "n_clicks"), *(State(one.component_id, "value") for one in _CHOICES), PAGE_GRAPH
)
def open_along(clicks: int | None, first: str, how: str, last: str, key: str) -> None:
    if clicks:
        types = _path(workspace().document(key).whole.graph, first, how, last)
        ask_to_open("along", f"the network of {first}", graph=key, types=types)
