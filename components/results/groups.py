"""The groups of a partition as a table. A click on one isolates it."""

import numpy as np
import pandas as pd
from dash import html

from nodelens.algorithms.communities.quality import community_quality, leading_nodes
from nodelens.algorithms.core.arrays import Array
from nodelens.components.frame.callback_types import Children, Selected
from nodelens.components.network_view.canvas import show
from nodelens.components.results.results_table import csv_link
from nodelens.components.results.table import node_columns, table
from nodelens.components.text import clear_button, reading
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.views.appearance import hues_of


def group_table(
    opened: OpenGraph,
    name: str,
    kind: str,
    labels: pd.Series,
    rows: int = 6,
    names: pd.Series | None = None,
    weighted: bool = True,
) -> html.Div:
    """Return a table of groups.

    ``labels`` are numbers from 0 up. One download says who is in which, and one has every criterion.
    """
    quality = community_quality(opened.graph, labels, weighted and opened.graph.weighted)
    quality = quality.reset_index().rename(columns={"community": "no."})
    node_names = opened.names.to_numpy()
    leaders = [", ".join(node_names[nodes]) for nodes in leading_nodes(opened.graph, labels)]
    quality.insert(2, "leading nodes", leaders)
    hidden = list(quality.columns[3:])
    if names is not None:
        quality.insert(2, "name", quality["no."].map(names).fillna(quality["leading nodes"]))
        hidden.append("leading nodes")
    members = pd.DataFrame({**node_columns(opened, np.arange(len(labels))), kind: labels.to_numpy()})
    return table(
        opened,
        name,
        html.Span("Click one to isolate it", className="interactive"),
        quality,
        kind,
        quality["no."].to_numpy(),
        hues_of(quality["nodes"].to_numpy()),
        rows=rows,
        download_only=hidden,
        also=csv_link(opened, f"{name}-members", members, "Members"),
        label="Criteria",
    )


def selected_members(selection: Selected | None, kind: str, labels: pd.Series | Array) -> Array:
    """Return the positions of the nodes in the selected group, if one of this ``kind`` is selected."""
    if not selection or selection["kind"] != kind:
        return np.empty(0, int)
    return np.flatnonzero(labels == selection["key"])


def isolation(selection: Selected | None, kind: str, labels: pd.Series) -> Children:
    """Return a panel that fades all but the selected group."""
    members = selected_members(selection, kind, labels).tolist()
    if members:
        return [reading(clear_button("Show all")), show("isolated", focus=members)]
    return []


def selected_nodes(selection: Selected | None, n: int) -> list[int]:
    """Return the nodes that the user has clicked, drawn around or brushed."""
    if not selection or selection["kind"] not in ("node", "nodes"):
        return []
    return [node for node in np.atleast_1d(selection["key"]).tolist() if 0 <= node < n]
