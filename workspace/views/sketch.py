"""A small picture of a graph for the import preview, quick to make whatever the graph's size."""

from typing import NamedTuple

import numpy as np

from nodelens.algorithms.communities.louvain import louvain
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.force_layout import force_layout
from nodelens.algorithms.structure.two_mode import sides

_MOST_NODES = 1_000
_MOST_EDGES = 4_000


class Sketch(NamedTuple):
    places: Array  # x and y from 0 to 1
    groups: Array  # 0 for the largest community, or else each node's mode
    ends: Array  # a row for each edge
    is_whole: bool


def sketch_of(graph: Graph) -> Sketch | None:
    """Return a small picture of the graph, or of a large one the part around its best-linked nodes."""
    if not graph.n:
        return None
    degrees = np.bincount(np.r_[graph.sources, graph.targets], minlength=graph.n)
    part = graph
    if graph.n > _MOST_NODES:
        kept = np.zeros(graph.n, bool)
        kept[np.argpartition(-degrees, _MOST_NODES)[:_MOST_NODES]] = True
        part = graph.subgraph(kept)
    ends = np.random.default_rng(0).permutation(np.c_[part.sources, part.targets])[: 5 * _MOST_EDGES]
    plain = Graph(range(part.n), ends[:, 0], ends[:, 1])
    places = force_layout(plain).to_numpy()
    places = (places - (places.min(axis=0) + places.max(axis=0)) / 2) / (
        np.ptp(places, axis=0).max() or 1
    ) + 0.5
    modes = sides(part) if "mode" in part.nodes else None
    groups = louvain(plain).labels if modes is None else modes.fillna("")
    ranks = groups.map({group: rank for rank, group in enumerate(groups.value_counts().index)})
    return Sketch(places, ranks.to_numpy(int), ends[:_MOST_EDGES], part is graph)
