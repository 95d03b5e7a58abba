"""The dialog that offers to join a dropped file to the open graph, whose nodes it seems to describe."""

from typing import Any

import dash_mantine_components as dmc
from dash import Dash, Input, Output, State, ctx, dcc, html, no_update

from nodelens.components.frame.callback_types import Children
from nodelens.pages.opening import ask_to_open


def dialog() -> Children:
    buttons = [
        dmc.Button("Cancel", id="offer-cancel", variant="default", size="xs"),
        dmc.Button("Open it on its own", id="offer-open", variant="default", size="xs"),
        dmc.Button("Join it to the nodes", id="offer-join", size="xs", **{"data-autofocus": True}),
    ]
    parts = html.Div([html.P(id="offer-reason"), html.Footer(buttons)], className="stack")
    return [
        dcc.Store("offered"),
        dmc.Modal(parts, id="offer", size=520, className="import-preview offer", zIndex=100),
    ]


def _show(offered: dict[str, Any]) -> tuple[bool, str, str]:
    return True, f"Is {offered['request']['name']} a table of nodes?", offered["reason"]


def _answer(_cancel: int, _open: int, _join: int, offered: dict[str, Any]) -> Any:
    request = offered["request"]
    if not ctx.triggered[0]["value"]:
        return no_update
    if ctx.triggered_id == "offer-open":
        ask_to_open(**request, on_its_own=True)
    elif ctx.triggered_id == "offer-join":
        ask_to_open(**{**request, "kind": "node table"})
    return False


def register(app: Dash) -> None:
    app.callback(
        Output("offer", "opened"),
        Output("offer", "title"),
        Output("offer-reason", "children"),
        Input("offered", "data"),
        prevent_initial_call=True,
    )(_show)
    app.callback(
        Output("offer", "opened", allow_duplicate=True),
        *(Input(f"offer-{answer}", "n_clicks") for answer in ("cancel", "open", "join")),
        State("offered", "data"),
        prevent_initial_call=True,
    )(_answer)
