"""The network view. It is drawn by assets/canvas, and pages tell it what to show through requests."""

import secrets
from typing import Any, TypedDict, Unpack

from dash import ALL, Dash, Input, dcc, html

from nodelens.components.frame.scripts import effect, script


class Request(TypedDict, total=False):
    """Nodes are given by position. A request ends with its panel, and the user's own colours return."""

    colour: str  # a column's key: that of a preview, or of a stored one
    size: str
    focus: list[int]  # everything else fades
    about: int  # the node that the focus answers for; selecting it then lights that, and not its neighbours
    pair: list[int]  # of the focus, only the edges of these nodes are drawn
    links: list[list[int]]  # drawn dashed
    rings: list[int]
    marks: list[list[int]]  # drawn boldly
    rings_are: str  # for the legend, also of a film
    marks_are: str
    links_are: str  # unless they are predicted ones; they are then drawn plainly
    recording: str  # an attachment for the player: see workspace/views/film.py
    resumes: int | None  # the shot at which it then stands still
    positions: str  # an attachment with places for the nodes to take meanwhile
    placed: bool  # the graph's own positions have changed
    clicks: str  # a store that receives clicks on nodes, which then select nothing
    edits: str  # what a click does: "draw" or "erase"
    finds: bool  # a node found by name counts as clicked
    picks: bool  # a click adds a node to the selection, and nothing fades
    pairs: bool  # a click on an edge selects its two nodes
    graph: str  # the key of a stand-in, to which the other entries then refer
    through_time: str  # an attachment with the nodes' colours at each step of the timeline
    unnamed: bool  # the nodes' names are mere row numbers, and aren't drawn
    waits: bool  # a stand-in is on its way, so the graph itself isn't loaded meanwhile
    holds: bool  # a stand-in stays until the next one comes


def canvas() -> html.Div:
    return html.Div([html.Div(id="canvas"), dcc.Store("selection")], className="canvas-area")


def show(source: str, **request: Unpack[Request]) -> dcc.Store:
    """Put this among a panel's children. ``source`` tells it from the requests of other panels."""
    data: dict[str, Any] = {**request, "stamp": secrets.token_hex(4)}
    return dcc.Store({"canvas-request": source}, data=data)


def register(app: Dash) -> None:
    app.clientside_callback(
        script("canvas/bridge", "update"),
        effect("canvas"),
        Input("page-graph", "data"),
        Input("selection", "data"),
        Input({"canvas-request": ALL}, "data"),
        Input("look", "data"),
    )
