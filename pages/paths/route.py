"""The shortest path between two clicked nodes."""

from typing import Any

import numpy as np
from dash import Input, Output, State, dcc, no_update

from nodelens.algorithms.paths.edge_lengths import describe_lengths
from nodelens.algorithms.paths.routes import distances, shortest_path
from nodelens.components.canvas import show
from nodelens.components.numbers import number, percent
from nodelens.components.page import slot
from nodelens.components.sections import Section
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.paths.shared import LENGTHS, lengths, route_exhibits, source_of, with_lengths
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("route", "Route")
_CLICKS: dict[str, Any] = {"clicks": "route-click", "finds": True}


@tab.layout
def layout(opened: OpenGraph) -> list[Any]:
    about = hint("Click two nodes, or find them by name above the picture.")
    return with_lengths(opened, about, dcc.Store("route-click"), slot("route"))


@tab.callback(Output("route-ends", "data"), Input("route-click", "data"), State("route-ends", "data"))
def take_end(click: dict[str, Any] | None, ends: list[int] | None) -> Any:
    if not click:
        return no_update
    return [*ends, click["node"]] if ends and len(ends) == 1 and ends[0] != click["node"] else [click["node"]]


@tab.panel("route", Input("route-ends", "data"), LENGTHS)
def results(opened: OpenGraph, ends: list[int] | None, values: dict[str, Any]) -> list[Any]:
    graph, chosen = opened.graph, lengths(values)
    start = ends[0] if ends else source_of(opened, None)
    first = opened.names.iloc[start]
    if ends and len(ends) == 1:
        return [
            reading(f"From {first}. Now click where to go."),
            show("route", rings=ends, rings_are="start", **_CLICKS),
        ]
    away = opened.run("distances", "Searching", distances, source=graph.ids[start], **chosen).to_numpy()
    end = ends[1] if ends else int(np.where(np.isfinite(away), away, -1).argmax())
    last = opened.names.iloc[end]
    route = opened.run(
        "route", "Searching", shortest_path, source=graph.ids[start], target=graph.ids[end], **chosen
    )
    if not route.nodes:
        said = f"No path leads from {first} to {last}" + " along the arrows" * graph.directed + "."
        return [reading(said), show("route", rings=[start, end], rings_are="no path between", **_CLICKS)]
    others = np.delete(away, start)
    others = others[np.isfinite(others)]
    nearer = np.mean(others < route.length * (1 - 1e-12))
    return [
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
