"""Whether communities survive another resolution or seed, and whether the degrees alone would give them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.agreement import compare_partitions
from nodelens.algorithms.communities.leiden import leiden
from nodelens.algorithms.communities.louvain import Communities, louvain
from nodelens.algorithms.communities.quality import modularity
from nodelens.algorithms.errors import InputError, one_of, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.null_models import against_null_models

METHODS: dict[str, Callable[..., Communities]] = {"louvain": louvain, "leiden": leiden}
_RESOLUTIONS = tuple(2 ** np.arange(-3, 3.1, 0.5))


def find_communities(
    graph: Graph, method: str = "louvain", resolution: float = 1.0, seed: int = 0, weighted: bool = True
) -> Communities:
    """Find communities by the method with this name.

    Parameters
    ----------
    graph : Graph
        The network.
    method : str, default "louvain"
        "louvain" or "leiden".
    resolution : float, default 1.0
        A higher one gives smaller communities.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge is a stronger tie.

    Returns
    -------
    Communities
        What that method returns.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> len(alg.find_communities(alg.example("karate"), "leiden").labels)
    34
    """
    return METHODS[one_of("method", method, METHODS)](graph, resolution, seed, weighted)


def resolution_sweep(
    graph: Graph,
    resolutions: Iterable[float] = _RESOLUTIONS,
    method: str = "louvain",
    seed: int = 0,
    weighted: bool = True,
) -> pd.DataFrame:
    """Return a row for each resolution, which describes the communities found at it.

    A row has their number, their modularity at γ = 1, and the NMI with the row before. A stretch over which
    the partition hardly changes marks a natural scale.

    Parameters
    ----------
    graph : Graph
        The network.
    resolutions : Iterable[float], optional
        Those to try.
    method : str, default "louvain"
        "louvain" or "leiden".
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    DataFrame
        A row a resolution.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.resolution_sweep(alg.example("karate"), [0.1, 1])["communities"].tolist()
    [1, 3]
    """
    resolutions = list(resolutions)
    rows = []
    before = None
    for step, resolution in enumerate(resolutions):
        with progress.part(step, len(resolutions)):
            labels = find_communities(graph, method, resolution, seed, weighted).labels
        alike = compare_partitions(before, labels).nmi if before is not None and graph.n else np.nan
        rows.append((labels.nunique(), modularity(graph, labels, weighted=weighted), alike))
        before = labels
    return pd.DataFrame(rows, pd.Index(resolutions, name="resolution"), ["communities", "modularity", "nmi"])


@dataclass(frozen=True)
class Stability:
    runs: pd.DataFrame  # by seed: communities, modularity, and the mean NMI with the other runs
    nmi: float  # the mean over all pairs of runs
    lowest_nmi: float
    # The mean Jaccard overlap of a node's community in the first run with those in the others.
    nodes: pd.Series


def community_stability(
    graph: Graph,
    repeats: int = 10,
    method: str = "louvain",
    resolution: float = 1.0,
    seed: int = 0,
    weighted: bool = True,
) -> Stability:
    """Run with ``repeats`` seeds from ``seed`` up, and compare the partitions.

    Parameters
    ----------
    graph : Graph
        The network.
    repeats : int, default 10
        How many runs.
    method : str, default "louvain"
        "louvain" or "leiden".
    resolution : float, default 1.0
        Higher values give smaller communities.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Stability
        How far the runs agree, overall and for each node.

    Examples
    --------
    >>> community_stability(Graph("abcdef", [0, 1, 2, 3, 4, 5, 0], [1, 2, 0, 4, 5, 3, 3])).nmi
    1.0
    """
    seeds = range(whole_number("seed", seed), int(seed) + whole_number("repeats", repeats, 2, 100))
    if not graph.n:
        raise InputError("The graph has no nodes to put in communities.")
    labels = []
    rows = []
    for step, draw in enumerate(seeds):
        with progress.part(step, len(seeds)):
            found = find_communities(graph, method, resolution, draw, weighted)
        labels.append(found.labels.to_numpy(np.int64))
        rows.append((found.labels.nunique(), found.modularity))
    alike = np.full((len(seeds), len(seeds)), np.nan)
    for one, other in combinations(range(len(seeds)), 2):
        progress.report()
        alike[one, other] = alike[other, one] = compare_partitions(labels[one], labels[other]).nmi
    overlap = np.zeros(graph.n)
    first = labels[0]
    for later in labels[1:]:
        cell = pd.factorize(first * graph.n + later)[0]
        shared = np.bincount(cell)[cell]
        overlap += shared / (np.bincount(first)[first] + np.bincount(later)[later] - shared)
    runs = pd.DataFrame(rows, pd.Index(seeds, name="seed"), ["communities", "modularity"])
    return Stability(
        runs=runs.assign(nmi=np.nanmean(alike, axis=1)),
        nmi=float(np.nanmean(alike)),
        lowest_nmi=float(np.nanmin(alike)),
        nodes=graph.series(overlap / (len(seeds) - 1), "stability"),
    )


def modularity_against_null(
    graph: Graph,
    repeats: int = 100,
    method: str = "louvain",
    resolution: float = 1.0,
    seed: int = 0,
    weighted: bool = True,
) -> pd.Series:
    """Return the modularity found, beside that found in rewired graphs.

    The result is a row as from ``against_null_models``.

    Parameters
    ----------
    graph : Graph
        The network.
    repeats : int, default 100
        How many random graphs to draw.
    method : str, default "louvain"
        "louvain" or "leiden".
    resolution : float, default 1.0
        Higher values give smaller communities.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Series
        The observed value, the mean, the spread and z.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> bool(alg.modularity_against_null(alg.example("karate"), 20)["z"] > 3)
    True
    """

    def measure(graph: Graph) -> dict[str, float]:
        return {"modularity": find_communities(graph, method, resolution, seed, weighted).modularity}

    # Parting an arc from the one that returns it would give more linked pairs, and so a lower modularity.
    table = against_null_models(graph, repeats, seed=seed, models=["returned"], measure=measure)
    return table.iloc[0].rename(("modularity", "rewired"))
