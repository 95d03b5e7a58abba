"""Roles by structural equivalence: nodes that have ties to and from the same others, of the same kinds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.result_repr import Shown, group_sizes
from nodelens.algorithms.errors import InputError, counted, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.positions.images import beside_rewired, image_of, ties_as_matrix
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.kinds import main_kinds

CLUSTERED = 2_000  # nodes. Of more, a sample is clustered, and the rest join the nearest role
MOST_ROLES = 50
_MOST_CHOSEN = 10
_MOST_REWIRED = 30


@dataclass(frozen=True, repr=False)
class Roles(Shown):
    labels: pd.Series  # from 0, for the largest role
    count: int
    is_chosen: bool  # whether that number was chosen from the data
    fit: float  # the share of the ties' variance that the image explains
    image: (
        pd.DataFrame
    )  # the density from each role (row) to each (column). With kinds, rows go by kind first
    chance: Comparison | None  # the fit beside that of as many roles in rewired graphs
    rewired: int
    seed: int

    def _headline(self) -> str:
        return f"{counted(self.count, 'role')}, fit {self.fit:.3f}"

    def _table(self) -> pd.DataFrame:
        return group_sizes(self.labels)


def _layers(graph: Graph, kinds: list[str]) -> list[sparse.csr_array]:
    parts = [graph.only(kind, keep_nodes=True) for kind in kinds if kind in graph.kinds]
    return [ties_as_matrix(part) for part in parts or [graph]]


def _profiles(layers: list[sparse.csr_array]) -> sparse.csr_array:
    return sparse.hstack([side for layer in layers for side in (layer, layer.T)], format="csr")


def distances(layers: list[sparse.csr_array], nodes: Array) -> Array:
    """Return the Euclidean distances between the nodes' rows and columns, leaving out a pair's own ties."""
    profiles = _profiles(layers)[nodes]
    squares = -2 * (profiles @ profiles.T).toarray()
    for layer in layers:
        among = layer[nodes][:, nodes]
        own = (2 * (among + among.T)).tocoo()
        squares[own.row, own.col] -= own.data
    ties = profiles.sum(axis=1)
    squares += ties
    squares += ties[:, None]
    return np.sqrt(squares, out=squares)


def _partitions(layers: list[sparse.csr_array], counts: list[int], seed: int) -> list[Array]:
    """Return Ward's clusters for each of the numbers of roles. There are fewer if nodes are wholly alike."""
    from scipy.cluster import hierarchy  # slow to import
    from scipy.spatial.distance import squareform

    profiles = _profiles(layers)
    n = profiles.shape[0]
    nodes = np.sort(np.random.default_rng(seed).permutation(n)[:CLUSTERED])
    tree = hierarchy.linkage(squareform(distances(layers, nodes), checks=False), "ward")
    found = []
    for count in counts:
        progress.report()
        labels = hierarchy.fcluster(tree, count, "maxclust") - 1
        if len(nodes) < n:
            means = (
                sparse.csr_array((1 / np.bincount(labels)[labels], (labels, np.arange(len(nodes)))))
                @ profiles[nodes]
            )
            nearest = (means.power(2).sum(axis=1) - 2 * (profiles @ means.T).toarray()).argmin(axis=1)
            nearest[nodes] = labels
            labels = nearest
        found.append(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])
    return found


def _fit(layers: list[sparse.csr_array], labels: Array) -> float:
    left = total = 0.0
    for layer in layers:
        densities, pairs = image_of(layer, labels, labels.max() + 1)
        left += np.nansum(pairs * densities * (1 - densities))
        total += layer.nnz * (1 - layer.nnz / pairs.sum())
    return float(1 - left / total) if total else 0.0


def _penalised_likelihood(layers: list[sparse.csr_array], labels: Array) -> float:
    """Return the integrated classification likelihood, which charges for each density and each label."""
    sizes = np.bincount(labels)
    score = (
        -len(labels) * special.entr(sizes / len(labels)).sum() - (len(sizes) - 1) * np.log(len(labels)) / 2
    )
    for layer in layers:
        densities, pairs = image_of(layer, labels, len(sizes))
        is_symmetric = not (layer != layer.T).nnz
        each_once = 0.5 if is_symmetric else 1
        cells = len(sizes) * (len(sizes) + 1) / 2 if is_symmetric else len(sizes) ** 2
        score -= each_once * np.nansum(pairs * (special.entr(densities) + special.entr(1 - densities)))
        score -= cells * np.log(each_once * pairs.sum()) / 2
    return float(score)


def roles(graph: Graph, count: int | None = None, rewired: int | None = None, seed: int = 0) -> Roles:
    """Return the roles of nodes that are tied to the same others, over the six largest kinds of tie.

    Nodes are clustered by Ward's method on the Euclidean distances between their rows and columns. Weights
    are ignored. Of more than 2,000 nodes a sample is clustered, and the others join the nearest role.

    Parameters
    ----------
    graph : Graph
        The network.
    count : int, optional
        How many roles. By default the number from 2 to 10 with the best penalised likelihood.
    rewired : int, optional
        How many rewired graphs to set the fit beside. By default 5 to 30, by size, and 0 for none.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Roles
        The ``labels``, their ``image`` matrix of densities, and the ``fit`` with its ``chance``.

    References
    ----------
    Burt (1976). Positions in networks.

    Examples
    --------
    >>> roles(Graph("abcde", [0, 0, 0, 1, 1, 1], [2, 3, 4, 2, 3, 4])).labels.tolist()
    [1, 1, 0, 0, 0]
    """
    seed = whole_number("seed", seed)
    if graph.n < 3 or not graph.m:
        raise InputError("Roles need three nodes and a tie.")
    kinds = main_kinds(graph)
    layers = _layers(graph, kinds)
    counts = list(range(2, min(_MOST_CHOSEN, graph.n - 1) + 1))
    if count is not None:
        counts = [whole_number("count", count, 1, min(graph.n, MOST_ROLES))]
    labels = max(_partitions(layers, counts, seed), key=lambda one: _penalised_likelihood(layers, one))
    found = int(labels.max()) + 1

    def fit_of(drawn: Graph) -> float:
        own = _layers(drawn, kinds)
        return _fit(own, _partitions(own, [found], seed)[0])

    if rewired is None:
        rewired = int(np.clip(min(10_000 // graph.n, 300_000 // graph.m), 5, _MOST_REWIRED))
    fit = _fit(layers, labels)
    images = [pd.DataFrame(image_of(layer, labels, found)[0]).rename_axis("role") for layer in layers]
    image = pd.concat(images, keys=kinds, names=["kind"]) if kinds else images[0]
    chance, rewired = beside_rewired(graph, fit, fit_of, rewired, seed)
    return Roles(graph.series(labels, "role"), found, count is None, fit, image, chance, rewired, seed)
