"""Nodes that the user clicks as a page's input, such as a route's ends. The document keeps them by id."""

from typing import Any

from dash import Input, Output, dcc, html, no_update

from nodelens.algorithms.errors import quote
from nodelens.components.frame.changes import change
from nodelens.components.frame.page import PAGE_GRAPH, Panels
from nodelens.components.frame.visitor import workspace
from nodelens.components.text import hint
from nodelens.workspace.documents.history import NODE_SETTINGS
from nodelens.workspace.documents.open_graph import OpenGraph


def clicked_nodes(opened: OpenGraph, name: str) -> list[int]:
    """Return the clicked nodes' positions, or none at all if one of them is not on show."""
    ids = opened.settings.get(NODE_SETTINGS + name, [])
    found = opened.graph.ids.get_indexer(ids)
    return found.tolist() if (found >= 0).all() else []


def lost_nodes_note(opened: OpenGraph, name: str) -> html.P | None:
    lost = [node for node in opened.settings.get(NODE_SETTINGS + name, []) if node not in opened.graph.ids]
    if not lost:
        return None
    if opened.whole and lost[0] in opened.whole.graph.ids:
        why = "A filter hides"
    else:
        why = "The graph no longer has"
    return hint(f"{why} {quote(lost[0])}, which you chose, so this starts elsewhere.")


def stores_for(name: str) -> list[dcc.Store]:
    """Return two stores: the canvas sends clicks to the first, and the second changes once one is kept."""
    return [dcc.Store(name), dcc.Store(f"{name}-kept")]


def keep_clicks(panels: Panels, name: str, most: int = 1) -> Input:
    """Keep clicked nodes in the document, and return the input for the panels that use them.

    After ``most`` nodes, the next click starts again.
    """

    @panels.callback(Output(f"{name}-kept", "data"), Input(name, "data"), PAGE_GRAPH)
    def keep(click: dict[str, Any] | None, key: str) -> Any:
        if not click or not (opened := workspace().shown(key)):
            return no_update
        before = clicked_nodes(opened, name)
        if len(before) < most and click["node"] not in before:
            nodes = [*before, click["node"]]
        else:
            nodes = [click["node"]]
        chosen = {NODE_SETTINGS + name: opened.graph.ids[nodes].tolist()}
        change(key, lambda document: document.set_settings(chosen))
        return nodes

    return Input(f"{name}-kept", "data")
