"""A model's graph on the canvas, and the button that opens it for good."""

from typing import Any, Unpack

from dash import Input, State, dcc, html

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Settings
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import Panels
from nodelens.components.network_view.canvas import Request, show
from nodelens.components.text import hint, row
from nodelens.pages.opening import ask_to_open
from nodelens.workspace.documents.open_graph import OpenGraph

panels = Panels()


def show_model(
    opened: OpenGraph,
    model: Graph,
    film: bytes | None = None,
    settings: Settings | None = None,
    **request: Unpack[Request],
) -> Children:
    """Return the request that shows a model's graph on the canvas.

    ``settings`` are those that the graph starts with, if it is opened.
    """
    shown = opened.stand_in(model)
    request["graph"] = shown.key
    if film:
        shown.caches.attachments["model"], request["recording"] = film, "model"
    button = html.Button("Open this graph", id="open-model", className="tool")
    return [
        row(hint("To measure it on the other pages:"), button),
        dcc.Store("model-shown", data={"graph": shown.key, "name": model.name, "settings": settings or {}}),
        show("model", **request),
    ]


@panels.callback(Input("open-model", "n_clicks"), State("model-shown", "data"))
def open_model(clicks: int | None, shown: dict[str, Any]) -> None:
    if clicks:
        ask_to_open("on show", shown["name"], graph=shown["graph"], settings=shown["settings"])
