"""The distribution of shortest-path lengths."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.breadth_first import STRANDS, arcs_of, search_in_words
from nodelens.algorithms.paths.sampling import BatchTotal, choose_sources, word_chunks
from nodelens.algorithms.runtime.pool import map_chunks
from nodelens.algorithms.structure.components import components


@dataclass(frozen=True)
class PathLengths:
    counts: pd.Series  # pairs of nodes by their distance in hops
    mean: float
    diameter: int  # a lower bound unless exact
    exact: bool
    error: float  # the standard error of the mean
    sources: int  # how many nodes were searched from
    members: int  # the nodes of the largest component


def path_lengths(graph: Graph, samples: int | None = None, seed: int = 0) -> PathLengths:
    """Return the distribution of distances in hops between the nodes of the largest component.

    An undirected pair counts once. In a directed graph paths follow the arrows, and each ordered pair that
    has one counts. With ``samples``, only so many nodes are searched from, and the counts are scaled up.

    Parameters
    ----------
    graph : Graph
        The network.
    samples : int, optional
        Estimate from so many nodes, and not from all.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    PathLengths
        Their distribution, their mean and the diameter.

    Examples
    --------
    >>> path_lengths(Graph("abc", [0, 1], [1, 2])).counts.to_dict()
    {1: 2, 2: 1}
    """
    members = np.flatnonzero(components(graph) == 0)
    sources = choose_sources(members, samples, seed)
    arcs = arcs_of(graph)
    chunks = word_chunks(graph, sources, len(members))
    found = map_chunks(lambda chunk: search_in_words(arcs, chunk, False)[1], chunks)
    batches = [strand for strands in found for strand in strands.T]
    chunks = [chunk[strand::STRANDS] for chunk in chunks for strand in range(STRANDS)]

    pairs = np.zeros(max(map(len, batches), default=1), np.int64)
    for batch in batches:
        pairs[: len(batch)] += batch
    hops = np.arange(len(pairs))
    mean = float(pairs @ hops / max(pairs.sum(), 1))
    batch_means = BatchTotal(1)
    for chunk, batch in zip(chunks, batches, strict=True):
        if not len(chunk):
            continue
        # The mean is a ratio, so a batch counts for as many pairs as it found.
        surplus = batch @ (hops[: len(batch)] - mean) * len(sources) / max(pairs.sum(), 1)
        batch_means.add(np.array([mean * len(chunk) + surplus]), len(chunk))

    scale = len(members) / max(len(sources), 1)
    if not graph.directed:
        scale /= 2
    counts = pd.Series(np.ceil(pairs * scale).astype(np.int64), name="pairs").rename_axis("distance")[1:]
    error = mean * float(batch_means.relative_error(len(members))[0])
    is_exact = len(sources) == len(members)
    return PathLengths(counts, mean, len(pairs) - 1, is_exact, error, len(sources), len(members))
