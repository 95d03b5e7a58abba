"""Core and periphery (Borgatti and Everett 2000)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.core.arrays import Array, inner_kernel, kernel, ratio
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, counted, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.positions.images import beside_rewired, image_of, ties_as_matrix
from nodelens.algorithms.runtime import progress

_SEARCH_WORK = 150_000  # nodes tried, in all the restarts together
_MOST_RESTARTS = 200


@dataclass(frozen=True, repr=False)
class CorePeriphery(Shown):
    labels: pd.Series  # "core" or "periphery"
    fit: float  # the correlation of the ties with a full core and an empty periphery
    image: pd.DataFrame  # the density of ties within and between the two
    coreness: pd.Series  # the continuous version, whose largest value is 1
    chance: Comparison | None  # the fit beside that of rewired graphs
    rewired: int  # how many of those
    seed: int

    def _headline(self) -> str:
        return f"a core of {counted(int((self.labels == 'core').sum()), 'node')}, fit {self.fit:.3f}"

    def _table(self) -> pd.DataFrame:
        return self.image


@inner_kernel
def _fit(n: int, size: int, inside: float, outside: float) -> float:
    """Return the correlation, from the core's size and the arcs within it and within the periphery."""
    pairs_inside = size * (size - 1.0)
    pairs_outside = (n - size) * (n - size - 1.0)
    ties = inside + outside
    variances = pairs_inside * pairs_outside * ties * (pairs_inside + pairs_outside - ties)
    if variances <= 0:
        return -1.0
    return (inside * pairs_outside - outside * pairs_inside) / np.sqrt(variances)


@inner_kernel
def _move(
    starts: Array, neighbours: Array, arcs: Array, node: int, sides: Array, to_core: Array, totals: Array
) -> None:
    """Move a node to the other side. ``totals`` are the core's size, and the arcs inside and outside."""
    sign = 1 - 2 * sides[node]
    sides[node] += sign
    own = 0.0
    for place in range(starts[node], starts[node + 1]):
        to_core[neighbours[place]] += sign * arcs[place]
        own += arcs[place]
    totals[0] += sign
    totals[1] += sign * to_core[node]
    totals[2] -= sign * (own - to_core[node])


@kernel
def _best_split(
    starts: Array, neighbours: Array, arcs: Array, degrees: Array, order: Array, shaken: Array
) -> tuple[Array, float]:
    """Start from the best-linked nodes, and move single ones while that helps.

    Each row of ``shaken`` then moves a few of the best split's nodes blindly, to start again from there.
    """
    n = len(order)
    sides = np.zeros(n, np.int64)
    to_core = np.zeros(n)
    totals = np.array([0, 0, degrees.sum() / 2])
    best_fit = -2.0
    best = sides.copy()
    best_size = 0
    for node in order:
        _move(starts, neighbours, arcs, node, sides, to_core, totals)
        fit = _fit(n, totals[0], totals[1], totals[2])
        if fit > best_fit:
            best_fit = fit
            best_size = int(totals[0])
    for node in order[:best_size]:
        best[node] = 1
    for nodes in shaken:
        for node in range(n):
            if sides[node] != best[node]:
                _move(starts, neighbours, arcs, node, sides, to_core, totals)
        for rank in nodes:
            if rank >= 0:
                _move(
                    starts,
                    neighbours,
                    arcs,
                    order[int(rank * min(3 * best_size + 10, n))],
                    sides,
                    to_core,
                    totals,
                )
        fit = _fit(n, totals[0], totals[1], totals[2])
        has_moved = True
        while has_moved:
            has_moved = False
            for node in order:
                sign = 1 - 2 * sides[node]
                inside = totals[1] + sign * to_core[node]
                after = _fit(n, totals[0] + sign, inside, totals[2] - sign * (degrees[node] - to_core[node]))
                if after > fit + 1e-12:
                    _move(starts, neighbours, arcs, node, sides, to_core, totals)
                    fit = after
                    has_moved = True
        if fit > best_fit + 1e-12:
            best_fit = fit
            best = sides.copy()
    return best, best_fit


def _split(graph: Graph, seed: int) -> tuple[Array, float]:
    ties = ties_as_matrix(graph)
    arcs = sparse.csr_array(ties + ties.T)
    degrees = arcs.sum(axis=1)
    restarts = int(np.clip(_SEARCH_WORK // graph.n, 2, _MOST_RESTARTS))
    shaken = np.random.default_rng(seed).uniform(-0.5, 1, (restarts, 8))
    shaken[0] = -1
    order = np.argsort(-degrees, kind="stable")
    return _best_split(
        arcs.indptr.astype(np.int64), arcs.indices.astype(np.int64), arcs.data, degrees, order, shaken
    )


def _coreness(graph: Graph) -> Array:
    """Return the c for which cᵢ cⱼ is nearest to the ties by least squares, leaving out i = j."""
    ties = ties_as_matrix(graph)
    both_ways = (ties + ties.T) / 2
    values = both_ways.sum(axis=1) / np.sqrt(both_ways.sum())
    for _ in range(300):
        progress.report()
        before = values
        values = (values + ratio(both_ways @ values, values @ values - values**2)) / 2
        if abs(values - before).max() < 1e-7 * values.max():
            break
    return values / values.max()


def core_periphery(graph: Graph, rewired: int | None = None, seed: int = 0) -> CorePeriphery:
    """Return the split that is most like a core in which all are tied, and a periphery in which none are.

    Ties between the two are left out of the correlation, and weights are ignored. The search is a heuristic.
    Unequal degrees alone give some fit, so it is set beside that of rewired graphs.

    Parameters
    ----------
    graph : Graph
        The network.
    rewired : int, optional
        How many rewired graphs. By default 5 to 100, by size, and 0 for none.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    CorePeriphery
        The ``labels``, the ``fit`` and its ``chance``, the ``image`` of densities, and each node's
        ``coreness``.

    References
    ----------
    Borgatti and Everett (2000). Models of core/periphery structures.

    Examples
    --------
    >>> found = core_periphery(Graph("abcdef", [0, 1, 2, 0, 1, 2], [1, 2, 0, 3, 4, 5]))
    >>> found.labels.tolist()[2:4], round(found.fit, 3)
    (['core', 'periphery'], 1.0)
    """
    seed = whole_number("seed", seed)
    if graph.n < 4 or not 0 < ties_as_matrix(graph).nnz < graph.n * (graph.n - 1):
        raise InputError("A core and a periphery need four nodes, a tie, and a pair without one.")
    sides, fit = _split(graph, seed)
    if fit <= 0:
        raise InputError("No split makes a core that is denser than its periphery.")
    names = np.array(["core", "periphery"])
    chance, count = beside_rewired(graph, fit, lambda drawn: max(_split(drawn, seed)[1], 0), rewired, seed)
    return CorePeriphery(
        graph.series(names[1 - sides], "core or periphery"),
        float(fit),
        pd.DataFrame(image_of(ties_as_matrix(graph), 1 - sides, 2)[0], names, names),
        graph.series(_coreness(graph), "coreness"),
        chance,
        count,
        seed,
    )
