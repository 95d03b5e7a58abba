"""What the tabs share: how an edge's length is measured, where a search starts, and how a route is shown."""

from itertools import pairwise
from typing import Any, Unpack

import numpy as np
import pandas as pd

from nodelens.algorithms.measure import Settings
from nodelens.algorithms.paths.edge_lengths import PARAMETERS
from nodelens.algorithms.paths.routes import Route
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Child, Children
from nodelens.components.frame.page import Panels
from nodelens.components.network_view.canvas import Request, show
from nodelens.components.network_view.clicked_nodes import clicked_nodes, keep_clicks
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import reading
from nodelens.workspace.documents.open_graph import OpenGraph

LENGTHS = Controls("lengths")
panels = Panels()
SOURCE = keep_clicks(panels, "path-source")
ENDS = keep_clicks(panels, "route-ends", most=2)


def with_lengths(opened: OpenGraph, *children: Child) -> Children:
    """Return a tab's layout, with the controls for lengths before its last child, the results."""
    if not opened.graph.m:
        return [reading("Without edges, there are no paths.")]
    return [*children[:-1], *controls("lengths", PARAMETERS, opened.graph, opened.settings), children[-1]]


def lengths(values: Settings) -> dict[str, Any]:
    return settings(PARAMETERS, values)


def source_of(opened: OpenGraph, clicks: str = "path-source") -> int:
    """Return the node that was clicked, or at first the one with the most ways out."""
    clicked = clicked_nodes(opened, clicks)
    if clicked:
        return clicked[0]
    return int(opened.graph.adjacency("out").degrees().argmax())


def route_exhibits(opened: OpenGraph, route: Route, title: str, **request: Unpack[Request]) -> Children:
    nodes = opened.graph.positions(route.nodes)
    frame = pd.DataFrame(
        {"step": np.arange(len(nodes)), **node_columns(opened, nodes), "distance": route.steps.to_numpy()}
    )
    path = nodes.tolist()
    request |= {
        "focus": path,
        "marks": [list(pair) for pair in pairwise(path)],
        "marks_are": title.lower(),
        "rings": [path[0], path[-1]],
        "rings_are": "its ends",
    }
    return [
        table(opened, "route", title, frame, "node", nodes, rows=8, download_only=["node id"]),
        show("route", **request),
    ]
