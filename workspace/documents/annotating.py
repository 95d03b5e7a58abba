"""Notes and tags on a node or a tie. They are columns, so they can be searched, filtered and exported."""

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats.recipes.steps import AddColumn, SetEdgeCell, SetNodeCell, Step
from nodelens.workspace.documents.document import Document

COLUMNS = ("note", "tags")


def edges_between(graph: Graph, ids: list[str]) -> list[int]:
    one, other = graph.positions(ids)
    forth = (graph.sources == one) & (graph.targets == other)
    return np.flatnonzero(forth | ((graph.sources == other) & (graph.targets == one))).tolist()


def annotations_of(graph: Graph, ids: list[str]) -> dict[str, str]:
    """Return the note and the tags of one node, or of the tie between two."""
    if len(ids) == 1:
        row = graph.nodes.iloc[graph.positions(ids)[0]]
    else:
        row = graph.edge_data.iloc[edges_between(graph, ids)[0]]
    return {name: "" if pd.isna(row.get(name)) else str(row[name]) for name in COLUMNS}


def annotate(document: Document, ids: list[str], texts: dict[str, str]) -> bool:
    """Set the note and the tags of one node, or of the tie between two, in one act."""
    graph = document.whole.graph
    of_edges = len(ids) == 2
    edges = edges_between(graph, ids) if of_edges else []
    if of_edges and not edges:
        raise InputError("No tie joins these two nodes.")
    before = annotations_of(graph, ids)
    steps: list[Step] = []
    for name, text in texts.items():
        if text.strip() == before[name]:
            continue
        if name not in (graph.record_arrays.data if of_edges else graph.nodes):
            steps.append(AddColumn(name, of_edges))
        if not of_edges:
            steps.append(SetNodeCell(ids[0], name, text.strip()))
        for edge in edges:
            ends = graph.ids[graph.sources[edge]], graph.ids[graph.targets[edge]]
            steps.append(SetEdgeCell(*ends, name, text.strip()))
    if steps:
        document.edit(*steps)
    return bool(steps)
