"""The fewest edges that part two clicked nodes."""

from typing import Any

import numpy as np
from dash import Input

from nodelens.algorithms.brokers.measures import CUT
from nodelens.algorithms.errors import counted
from nodelens.algorithms.measure import Settings
from nodelens.components.forms.controls import Controls, controls
from nodelens.components.forms.estimates import measure_settings
from nodelens.components.forms.keeping import keep_button
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.network_view.clicked_nodes import clicked_nodes, lost_nodes_note
from nodelens.components.results.edge_list import edge_table, pairs_of, selected_edge
from nodelens.components.text import card, figure, formula, hint, reading
from nodelens.pages.path_parts import ENDS
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section("cut", "Minimum cut", words=("Minimum cut", "Maximum flow", "Edge connectivity"))
_CLICKS: dict[str, Any] = {"clicks": "route-ends", "finds": True}


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, there is nothing to cut.")]
    about = hint("Click two nodes, or find them by name above the picture.")
    return [
        about,
        *controls("cut", CUT.parameters, opened.graph, opened.settings),
        slot("cut"),
        slot("cut-edge"),
    ]


@tab.panel("cut", ENDS, Controls("cut"))
def results(opened: OpenGraph, _clicked: object, values: Settings) -> Children:
    graph = opened.graph
    out = opened.graph.adjacency("out").degrees()
    ends = clicked_nodes(opened, "route-ends") or np.argsort(-out, kind="stable")[:2].tolist()
    first, last = opened.names.iloc[[ends[0], ends[-1]]]
    if len(ends) == 1:
        return [
            reading(f"From {first}. Now click the other."),
            show("cut", rings=ends, rings_are="start", **_CLICKS),
        ]
    chosen = measure_settings(CUT, values) | {"source": graph.ids[ends[0]], "target": graph.ids[ends[1]]}
    found = opened.results.measure(CUT, chosen)
    cut = found.value
    [column] = opened.columns.preview(CUT, chosen, found)
    edges = cut.edges.index.to_numpy()
    near = int((cut.side == "with the source").sum())
    said = f"Without {counted(len(edges), 'edge')}, no path leads from {first} to {last}. "
    if not len(edges):
        said = f"No path leads from {first} to {last} as it is."
    elif len(edges) < (fewest := min(out[ends[0]], graph.adjacency("in").degrees()[ends[1]])):
        said += f"That is a bottleneck: to cut either off alone would take {fewest:,} or more."
    else:
        said += "There is no narrower place between them than their own ties."
    figures = [figure("Edges cut", len(edges)), figure("On the start's side", near, f"of {graph.n:,} nodes")]
    return [
        lost_nodes_note(opened, "route-ends"),
        card(
            [*figures, figure("Their weight", cut.value)] if chosen["weighted"] else figures,
            reading(said),
            formula(
                CUT.formula, CUT.meaning, "Other cuts may be just as small. This is the nearest to the start."
            ),
        ),
        edge_table(opened, "cut", "The cut", edges, {"weight": graph.weights} if graph.weighted else {})
        if len(edges)
        else None,
        keep_button(opened, column),
        show(
            "cut",
            colour=column,
            marks=pairs_of(opened, edges),
            marks_are="cut",
            rings=ends,
            rings_are="the two",
            **_CLICKS,
        ),
    ]


@tab.panel("cut-edge", Input("selection", "data"), scripted=False)
def lit(opened: OpenGraph, selection: Selected | None) -> Children:
    return selected_edge(opened, selection)
