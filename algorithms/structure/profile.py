"""The statistics and distributions by which one graph is set beside others."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.lengths import path_lengths
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.structure.cores import core_number, core_sizes
from nodelens.algorithms.structure.degrees import (
    assortativity,
    degree_distribution,
    degree_spread,
    reciprocity,
)
from nodelens.algorithms.structure.summary import size_summary


class Statistic(NamedTuple):
    title: str
    definition: str


STATISTICS = {
    "mean_clustering": Statistic(
        "Mean clustering", "the mean share of a node's neighbour pairs that are linked"
    ),
    "transitivity": Statistic("Transitivity", "3 × triangles / paths of two edges"),
    "clustering_slope": Statistic("Slope of C(k)", "of the least-squares line on log-log axes"),
    "mean_path_length": Statistic("Mean path length", "in hops, within the largest component"),
    "diameter": Statistic("Diameter", "the longest of those shortest paths"),
    "assortativity": Statistic("Assortativity", "the correlation of the degrees at an edge's ends"),
    "reciprocity": Statistic("Reciprocity", "the share of arcs that are returned"),
    "degeneracy": Statistic("Deepest core", "the largest k with a k-core"),
    "components": Statistic("Components", "pieces, ignoring arrows"),
    "largest_component": Statistic("Largest component", "its number of nodes"),
    "max_degree": Statistic("Largest degree", "in and out together"),
    "degree_spread": Statistic("Spread of degrees", "their standard deviation"),
}


@dataclass(frozen=True)
class Profile:
    figures: dict[str, float | None]  # the size and the STATISTICS; None where one is undefined
    curves: dict[str, pd.Series]  # "degrees" (CCDF), "clustering" (C(k)), "paths" and "cores"
    exact: bool


def graph_profile(graph: Graph, samples: int | None = None, seed: int = 0) -> Profile:
    """Return the figures and the curves by which graphs are compared. Weights are ignored.

    Parameters
    ----------
    graph : Graph
        The network.
    samples : int, optional
        As for ``path_lengths``.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Profile
        The figures, and the curves of degrees, clustering, paths and cores.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> found = alg.graph_profile(alg.example("karate"))
    """
    with progress.stage(0, 0.2):
        size = size_summary(graph)
        clustered = clustering(graph)
        cores = core_number(graph)
    with progress.stage(0.2, 1):
        paths = path_lengths(graph, samples, seed)
    figures = size | {
        "mean_clustering": clustered.mean,
        "transitivity": clustered.transitivity,
        "clustering_slope": clustered.slope(),
        "mean_path_length": paths.mean,
        "diameter": paths.diameter,
        "assortativity": assortativity(graph),
        "reciprocity": reciprocity(graph),
        "degeneracy": int(cores.to_numpy().max(initial=0)),
        "degree_spread": degree_spread(graph),
    }
    at_least = degree_distribution(graph, "ccdf").set_index("degree")["share"]
    curves = {
        "degrees": at_least[at_least > at_least.shift(-1, fill_value=0)],
        "clustering": clustered.by_degree,
        "paths": paths.counts / max(paths.counts.sum(), 1),
        "cores": core_sizes(cores),
    }
    names = ("nodes", "edges", "mean_degree", "density", *STATISTICS)
    return Profile({name: figures[name] for name in names}, curves, paths.exact)
