"""The description length of a graph under a grouping (Peixoto 2017)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import gammaln

from nodelens.algorithms.blocks.counting import log_choices, log_sums
from nodelens.algorithms.communities.quality import groups_of
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels
from nodelens.algorithms.graph import Graph


class Links(NamedTuple):
    """A simple graph. If it is undirected, its edges are listed both ways as arcs out, and none come in."""

    starts: Array
    heads: Array
    starts_in: Array
    tails: Array
    degree_class: Array  # a number for each degree: a row for those out and, if directed, one for those in
    directed: bool

    @classmethod
    def of(cls, graph: Graph, directed: bool | None) -> "Links":
        directed = graph.directed and directed is not False
        if directed:
            starts, heads, _ = graph.adjacency("out")
            starts_in, tails, _ = graph.adjacency("in")
        else:
            starts, heads, _ = graph.adjacency("both")
            starts_in = np.zeros_like(starts)
            tails = heads[:0].copy()
        degree_rows = [np.diff(starts)]
        if directed:
            degree_rows.append(-1 - np.diff(starts_in))
        degrees = np.stack(degree_rows)
        classes = pd.factorize(degrees.ravel())[0].astype(np.int32).reshape(degrees.shape)
        return cls(starts, heads, starts_in, tails, classes, directed)

    @property
    def edges(self) -> int:
        return len(self.heads) if self.directed else len(self.heads) // 2


def cost_of_counts(links: Links, groups: Array | int) -> Array:
    """Return the terms of the description length that depend on the number of groups alone."""
    n = len(links.starts) - 1
    m = links.edges
    cells = groups**2 if links.directed else groups * (groups + 1) // 2
    return log_choices(cells + m - 1, m) + log_choices(n - 1, groups - 1)


def _log_factorials(counts: Array) -> float:
    return float(gammaln(counts + 1.0).sum())


def length_of(links: Links, group: Array) -> float:
    """Return the description length under groups that are numbered from 0, of which none is empty.

    The degrees in and out are described apart, as in graph-tool. One ln nᵣ! of theirs cancels the
    partition's.
    """
    n = len(group)
    sizes = np.bincount(group)
    if not n:
        return 0.0
    group = group.astype(np.int64)
    count = len(sizes)
    total = gammaln(n + 1) + np.log(n) + cost_of_counts(links, count)
    total -= _log_factorials(np.unique(links.degree_class * np.int64(count) + group, return_counts=True)[1])
    for starts in (links.starts, links.starts_in):
        ends = np.bincount(group, np.diff(starts)).astype(np.int64)
        total += _log_factorials(ends) + log_sums(ends, sizes).sum() - _log_factorials(np.diff(starts))
    cells, arcs = np.unique(
        group.repeat(np.diff(links.starts)) * count + group[links.heads], return_counts=True
    )
    if links.directed:
        return float(total + _log_factorials(sizes) - _log_factorials(arcs))
    is_inside = cells // count == cells % count
    inside = arcs[is_inside] // 2
    return float(
        total - _log_factorials(arcs[~is_inside]) / 2 - _log_factorials(inside) - inside.sum() * np.log(2)
    )


def description_length(graph: Graph, labels: Labels | None = None, directed: bool | None = None) -> float:
    """Return the graph's description length in nats, under the degree-corrected block model.

    The model has the groups of ``labels``, or by default one group. The shorter it is, the better the groups
    explain the edges. Weights and self-loops are ignored, and with ``directed=False`` arrows too. The nodes
    without a label form one group.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list, optional
        The groups: a column's name, values by id or in the nodes' order, or a list of sets.
    directed : bool, optional
        Whether arrows count. By default, if the graph has them.

    Returns
    -------
    float
        In nats.

    References
    ----------
    Peixoto (2017). Nonparametric Bayesian inference of the microcanonical stochastic block model.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> round(alg.description_length(alg.example("karate")), 1)
    222.9
    """
    group = np.zeros(graph.n, int) if labels is None else groups_of(graph, labels, gaps=True)[0]
    return length_of(Links.of(graph, directed), pd.factorize(group)[0])
