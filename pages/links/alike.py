"""Nodes like this one, by their vectors, and those vectors to download."""

import numpy as np
import pandas as pd
from dash import Input, html

from nodelens.algorithms.declarations.expressions import Expression, Operation, call
from nodelens.algorithms.measure import SEED, WEIGHTS_AS_STRENGTHS, Parameter, Settings
from nodelens.algorithms.recommending.purchases import has_two_sides
from nodelens.algorithms.spectrum.vectors import embed, most_alike
from nodelens.algorithms.structure.two_mode import sides
from nodelens.components.forms.columns import column_chooser
from nodelens.components.forms.controls import Controls, controls, settings
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.frame.page import slot
from nodelens.components.frame.remembering import remember
from nodelens.components.frame.sections import Section
from nodelens.components.network_view.canvas import show
from nodelens.components.results.groups import selected_nodes
from nodelens.components.results.results_table import csv_link
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import fold, formula, hint, reading, row
from nodelens.workspace.documents import scripts
from nodelens.workspace.documents.open_graph import OpenGraph

tab = Section(
    "alike",
    "Nodes alike",
    words=(
        "Nodes like this one",
        "Similar nodes",
        "Embedding vectors (node2vec, DeepWalk)",
        "Features for machine learning",
    ),
)
remember(tab, "alike-features")


def _parameters(opened: OpenGraph) -> list[Parameter]:
    # With nearly as many dimensions as nodes, each node would be like no other.
    usual = int(np.clip(2 ** np.floor(np.log2(max(opened.graph.n, 1) / 4)), 2, 128))
    return [
        Parameter("dimensions", "Dimensions", usual, span=(2, 256, 1), logarithmic=True),
        WEIGHTS_AS_STRENGTHS,
        SEED,
    ]


@tab.layout
def layout(opened: OpenGraph) -> Children:
    if not opened.graph.m:
        return [reading("Without edges, no node is like another in its surroundings.")]
    columns = list(opened.graph.nodes.columns)
    return [
        html.Div(column_chooser("alike-features", "Also use", columns, [], opened), hidden=not columns),
        fold("More settings", *controls("alike", _parameters(opened), opened.graph, opened.settings)),
        slot("alike"),
    ]


def _of_its_sort(opened: OpenGraph, vectors: Expression, node: int) -> Expression:
    """Return the vectors of the node's own side, if there are two. A customer is like other customers."""
    if not has_two_sides(opened.graph):
        return vectors
    of_nodes = call(sides, opened.variable)
    return vectors.item(Operation(of_nodes, "==", of_nodes.evaluate().iloc[node]))  # type: ignore[union-attr]


@tab.panel("alike", Controls("alike"), Input("alike-features", "value"), Input("selection", "data"))
def results(opened: OpenGraph, values: Settings, features: list[str], selection: Selected | None) -> Children:
    graph = opened.graph
    chosen = settings(_parameters(opened), values) | ({"features": features} if features else {})
    vectors = opened.results.compute(
        "vectors", "Making the vectors", call(embed, opened.variable, **chosen), printed=False
    )
    own = [*selected_nodes(selection, graph.n), int(graph.adjacency().degrees().argmax())][0]
    alike = scripts.show("alike", call(most_alike, _of_its_sort(opened, vectors, own), graph.ids[own])).value
    nodes = graph.positions(alike.index)
    is_tied = graph.adjacency().are_linked(np.full(len(nodes), own), nodes)
    frame = pd.DataFrame(
        {**node_columns(opened, nodes), "likeness": alike.array, "tied": np.where(is_tied, "yes", "no")}
    )
    name = opened.names.iloc[own]
    return [
        table(opened, "alike", f"Most like {name}", frame, "node", nodes, rows=10, download_only=["node id"])
        if len(nodes)
        else reading(f"{name} has no tie to go by."),
        hint(
            "Click a node for its own. Likeness is 1 for the same surroundings, and about 0 for "
            "unrelated ones."
        ),
        row(html.Strong("Every node's vector"), csv_link(opened, "vectors", vectors.value.reset_index())),
        formula(
            "likeness = the cosine of two nodes' vectors",
            "A vector sums up which nodes lie within ten steps, whichever way the arrows point. "
            "The vectors can be the features of any other model.",
        ),
        show("alike", focus=[own, *nodes.tolist()], about=own, rings=[own], rings_are="chosen"),
    ]
