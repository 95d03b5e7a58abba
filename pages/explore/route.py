"""The shortest path between two clicked nodes."""

from typing import Any

import numpy as np

from nodelens.algorithms.measure import Settings
from nodelens.algorithms.paths.edge_lengths import describe_lengths
from nodelens.algorithms.paths.routes import distances, shortest_path
from nodelens.components.frame.callback_types import Children
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.network_view.clicked_nodes import clicked_nodes, lost_nodes_note
from nodelens.components.results.numbers import number, percent
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.path_parts import ENDS, LENGTHS, lengths, route_exhibits, source_of, with_lengths
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "route", "Route", words=("Shortest path", "Path between two nodes", "Dijkstra", "Degrees of separation")
)
_CLICKS: dict[str, Any] = {"clicks": "route-ends", "finds": True}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    about = hint("Click two nodes, or find them by name above the picture.")
    return with_lengths(opened, about, slot("route"))


@tab.panel("route", ENDS, LENGTHS)
def results(opened: OpenGraph, _clicked: object, values: Settings) -> Children:
    graph = opened.graph
    chosen = lengths(values)
    ends = clicked_nodes(opened, "route-ends")
    start = source_of(opened, "route-ends")
    first = opened.names.iloc[start]
    if ends and len(ends) == 1:
        return [
            reading(f"From {first}. Now click where to go."),
            show("route", rings=ends, rings_are="start", **_CLICKS),
        ]
    away = opened.results.run(
        "distances", "Searching", distances, source=graph.ids[start], **chosen
    ).to_numpy()
    end = ends[1] if ends else int(np.where(np.isfinite(away), away, -1).argmax())
    last = opened.names.iloc[end]
    route = opened.results.run(
        "route", "Searching", shortest_path, source=graph.ids[start], target=graph.ids[end], **chosen
    )
    if not route.nodes:
        said = f"No path leads from {first} to {last}" + " along the arrows" * graph.directed + "."
        return [reading(said), show("route", rings=[start, end], rings_are="no path between", **_CLICKS)]
    others = np.delete(away, start)
    others = others[np.isfinite(others)]
    nearer = np.mean(others < route.length * (1 - 1e-12))
    return [
        lost_nodes_note(opened, "route-ends"),
        card(
            [
                figure("Length", route.length, f"mean from the start: {number(others.mean())}"),
                figure("Nodes between", len(route.nodes) - 2),
            ],
            reading(
                f"From {first} to {last}. Of the nodes that {first} can reach, {percent(nearer)} are nearer."
            ),
            hint(describe_lengths(graph, **chosen), " Other paths may be just as short."),
            formula("d(s, t) = min over t's predecessors u of  d(s, u) + length(u, t)"),
        ),
        *route_exhibits(opened, route, "Shortest path", **_CLICKS),
    ]
