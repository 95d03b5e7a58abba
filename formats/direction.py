"""Files in which each edge says whether it is directed."""

import numpy as np

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.merging import Edges
from nodelens.formats.source import Source


def resolve_mixed(edges: Edges, is_arc: Array, source: Source) -> tuple[Edges, bool]:
    """The edges, and whether the graph is directed. Among arcs, an undirected edge becomes two."""
    two_way = np.flatnonzero(~is_arc & (edges.sources != edges.targets))
    if not is_arc.any() or not len(two_way) or source.options.directed is False:
        return edges, bool(is_arc.any())
    source.notes.append(
        f"The file mixes arcs and edges, so {counted(len(two_way), 'edge')} became two arcs each."
    )
    data = edges.take(np.r_[np.arange(len(is_arc)), two_way]).data
    return Edges(
        np.r_[edges.sources, edges.targets[two_way]], np.r_[edges.targets, edges.sources[two_way]], data
    ), True
