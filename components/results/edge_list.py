"""Some of the graph's edges as a table. A click on one lights its two ends."""

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.core.arrays import Array
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.network_view.canvas import show
from nodelens.components.results.table import table
from nodelens.components.text import clear_button, reading
from nodelens.workspace.documents.open_graph import OpenGraph

_MOST_MARKED = 500


def edge_table(opened: OpenGraph, name: str, title: str, edges: Array, columns: dict[str, Array]) -> html.Div:
    """Return a table of edges.

    ``edges`` are rows of the graph's, and each of the ``columns`` has a value for all of those.
    """
    graph = opened.graph
    # As categories, a node's name is held once, and not again for each of its edges.
    names = pd.Categorical.from_codes(*pd.factorize(opened.names))
    ids = pd.Categorical.from_codes(np.arange(graph.n), graph.ids)
    ends = {}
    for heading, nodes in (("source", graph.sources[edges]), ("target", graph.targets[edges])):
        ends[heading] = names[nodes]
        ends[f"{heading} id"] = ids[nodes]
    frame = pd.DataFrame(ends | {heading: values[edges] for heading, values in columns.items()}, copy=False)
    return table(
        opened,
        name,
        title,
        frame,
        "edge",
        edges,
        rows=6,
        download_only=["source id", "target id"],
        wraps=True,
    )


def pairs_of(opened: OpenGraph, edges: Array) -> list[list[int]]:
    """Return the ends of the first few edges, for the canvas to mark."""
    return [
        [int(opened.graph.sources[edge]), int(opened.graph.targets[edge])] for edge in edges[:_MOST_MARKED]
    ]


def selected_edge(opened: OpenGraph, selection: Selected | None) -> Children:
    """Return a panel that lights the edge of the row that was clicked."""
    if not selection or selection["kind"] != "edge" or not 0 <= selection["key"] < len(opened.graph.sources):
        return []
    [pair] = pairs_of(opened, np.array([selection["key"]]))
    return [reading(clear_button("Show all")), show("edge", focus=pair, rings=pair, rings_are="its ends")]
