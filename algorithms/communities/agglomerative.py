"""Agglomerative clustering on shortest-path distance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.centrality.closeness import sum_distances
from nodelens.algorithms.communities.linkage import LINKAGES, merge_clusters
from nodelens.algorithms.communities.louvain import louvain
from nodelens.algorithms.communities.quality import partition_modularity
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, one_of, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.breadth_first import WORD, search_in_words
from nodelens.algorithms.paths.dijkstra import distances_between
from nodelens.algorithms.paths.edge_lengths import has_lengths, path_adjacency
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks
from nodelens.algorithms.structure.components import components, number_by_size


@dataclass(frozen=True)
class Dendrogram:
    merges: Array  # a linkage matrix, as scipy.cluster.hierarchy takes it
    leaves: pd.Series  # each node's leaf; from len(merges) + 1 up, a smaller component that is never merged
    from_communities: bool  # the leaves are Louvain's communities, and not single nodes
    modularity: pd.Series  # of each cut, by its number of clusters

    @property
    def best(self) -> int:
        """Return the number of clusters with the highest modularity."""
        return int(self.modularity.idxmax())

    def tops(self, clusters: int) -> Array:
        """Return, for each leaf and each merge, the highest merge above it once so many clusters are left."""
        count = len(self.merges) + 1
        top = np.arange(2 * count - 1)
        for step in reversed(range(count - whole_number("clusters", clusters, 1, count))):
            top[self.merges[step, :2].astype(int)] = top[count + step]
        return top

    def cut(self, clusters: int | None = None) -> pd.Series:
        """Return each node's cluster, with so many in the largest component, or by default the ``best``."""
        count = len(self.merges) + 1
        leaves = self.leaves.to_numpy()
        if clusters is None:
            clusters = self.best
        top = self.tops(clusters)
        group = np.where(leaves < count, top[np.minimum(leaves, count - 1)], count + leaves)
        return pd.Series(number_by_size(group), self.leaves.index, name="cluster")


def _mean_distances(lengths: Adjacency, in_hops: bool, leaf: Array, seed: int) -> Array:
    """Return the mean distances from a sample of each community's nodes to all nodes of each other one."""
    rng = np.random.default_rng(seed)
    sizes = np.bincount(leaf)
    searches = 4096 if in_hops else 256
    sample = int(np.clip(searches // len(sizes), 4, WORD))
    members = np.split(np.argsort(leaf, kind="stable").astype(np.int32), np.cumsum(sizes)[:-1])

    arcs = lengths.starts, lengths.neighbours, lengths.starts, lengths.neighbours

    def to_all(sources: Array) -> Array:
        if in_hops:
            found = search_in_words(arcs, sources, False)[0]
        else:
            found = sum_distances(*lengths, sources, False, 1.0)
        return np.bincount(leaf, found[:, 1]) / sizes / len(sources)

    means = np.array(list(map_chunks(to_all, [rng.permutation(nodes)[:sample] for nodes in members])))
    np.fill_diagonal(means, 0)
    return means


def _modularity_of_cuts(strengths: Adjacency, leaves: Array, merges: Array) -> pd.Series:
    count = len(merges) + 1
    arcs = strengths.matrix().tocoo()
    main = leaves[arcs.row] < count
    total = arcs.data.sum() or 1
    ends = leaves[arcs.row[main]], leaves[arcs.col[main]]
    between = sparse.coo_array((arcs.data[main] / total, ends), (count, count)).toarray()
    volume = between.sum(axis=1)
    row = list(range(count))
    values = [partition_modularity(strengths, leaves, 1.0)]
    for pair in merges[:, :2].astype(int):
        one = row[pair[0]]
        other = row[pair[1]]
        values.append(values[-1] + 2 * (between[one, other] - volume[one] * volume[other]))
        between[one] += between[other]
        between[:, one] += between[:, other]
        volume[one] += volume[other]
        row.append(one)
    return pd.Series(values[::-1], pd.RangeIndex(1, count + 1, name="clusters"), name="modularity")


def agglomerate(
    graph: Graph, linkage: str = "average", weighted: bool = False, length: str = "weight", seed: int = 0
) -> Dendrogram:
    """Merge the closest clusters of the largest component, in the undirected view, until one is left.

    The ``linkage`` is the "minimum", "maximum" or "average" distance between two clusters' members, or with
    "centroid" that between their medoids. ``weighted`` and ``length`` are as for ``closeness``; ``weighted``
    also makes the modularity use weights. Above 2,000 nodes the leaves are Louvain's communities, and their
    distance is the mean over a sample of their pairs of nodes.

    Parameters
    ----------
    graph : Graph
        The network.
    linkage : str, default "average"
        "minimum", "maximum", "average" or "centroid".
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Dendrogram
        The tree of merges, which can be cut into any number of clusters.

    Examples
    --------
    >>> agglomerate(Graph("abcdef", [0, 1, 2, 3, 4, 5, 0], [1, 2, 0, 4, 5, 3, 3]), "maximum").modularity.size
    6
    """
    one_of("linkage", linkage, LINKAGES)
    if not graph.n:
        raise InputError("The graph has no nodes to cluster.")
    component = components(graph).to_numpy()
    main = np.flatnonzero(component == 0)
    lengths = path_adjacency(graph, weighted, length, "both").among(main)
    coarse = len(main) > limits.DENDROGRAM_LEAVES
    with progress.stage(0, 0.9):
        if coarse:
            leaf = pd.factorize(
                louvain(graph, seed=seed, weighted=weighted).labels.to_numpy()[main], sort=True
            )[0]
            limits.check("communities to merge", leaf.max() + 1, limits.DENDROGRAM_LEAVES)
            distances = _mean_distances(lengths, not has_lengths(graph, weighted, length), leaf, seed)
        else:
            leaf = np.arange(len(main))
            distances = distances_between(lengths, leaf)
    merges = merge_clusters((distances + distances.T) / 2, linkage)
    leaves = component + leaf.max()
    leaves[main] = leaf
    strengths = graph.strength_adjacency(weighted, "Modularity")
    return Dendrogram(
        merges, graph.series(leaves, "leaf"), coarse, _modularity_of_cuts(strengths, leaves, merges)
    )
