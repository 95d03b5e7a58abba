"""The button that stores a page's result as a column. Until then, the page only shows it."""

import json

from dash import ALL, Dash, Input, ctx, html, set_props

from nodelens.algorithms.errors import quote
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH
from nodelens.components.frame.visitor import workspace
from nodelens.workspace.documents.document import Document
from nodelens.workspace.documents.open_graph import OpenGraph

_STORED = "This result is in the table."


def keep_button(opened: OpenGraph, *keys: str) -> html.Div:
    """Return the button that stores the previews which have these ``keys``."""
    is_stored = opened.columns.are_stored(keys)
    names = [opened.columns.find(key, previewed=True).name for key in keys]
    if len(names) < 3:
        said = " and ".join(map(quote, names))
    else:
        said = f"{len(names)} columns"
    button = html.Button(
        _STORED if is_stored else f"Add {said} to the table",
        id={"keeps": json.dumps(keys).encode().hex()},  # Dash can't take every character in an id
        disabled=is_stored,
        title="A column in the table can colour, size and filter the nodes, and is saved and exported.",
        className="tool",
    )
    return html.Div(button, className="interactive")


def _keep(_clicks: list[int | None], key: str) -> None:
    if not ctx.triggered_id or not ctx.triggered[0]["value"]:
        return
    keys = json.loads(bytes.fromhex(ctx.triggered_id["keeps"]))

    def make(document: Document) -> bool:
        shown = [workspace().get(key).columns.find(one, previewed=True) for one in keys]
        stored = document.store("add a column", shown)
        set_props(ctx.triggered_id, {"children": _STORED, "disabled": True})
        return stored

    change(key, make)


def register(app: Dash) -> None:
    app.callback(Input({"keeps": ALL}, "n_clicks"), PAGE_GRAPH, prevent_initial_call=True)(_keep)
