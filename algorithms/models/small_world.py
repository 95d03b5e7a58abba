"""A ring with a few shortcuts."""

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import bad_parameter, real_number, whole_number
from nodelens.algorithms.graph import Graph


@kernel
def rewire(n: int, sources: Array, targets: Array, p: float, rng: np.random.Generator) -> None:
    """Move each edge's target, with probability p, to a node that its source is not yet linked to."""
    linked = set(np.minimum(sources, targets) * n + np.maximum(sources, targets))
    degrees = np.full(n, 2 * len(sources) // n)
    for edge in range(len(sources)):
        source = sources[edge]
        old = targets[edge]
        if rng.random() >= p or degrees[source] == n - 1:
            continue
        new = source
        while new == source or min(source, new) * n + max(source, new) in linked:
            new = int(rng.random() * n)
        linked.discard(min(source, old) * n + max(source, old))
        linked.add(min(source, new) * n + max(source, new))
        degrees[old] -= 1
        degrees[new] += 1
        targets[edge] = new


def watts_strogatz(n: int, k: int, p: float, seed: int = 0) -> Graph:
    """Return a ring of n nodes, each linked to its k nearest, with a share p rewired.

    The model is that of Watts and Strogatz (1998).

    Parameters
    ----------
    n : int
        The number of nodes.
    k : int
        Each node's neighbours on the ring.
    p : float
        The share of the edges that are rewired.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The graph.

    References
    ----------
    Watts and Strogatz (1998). Collective dynamics of 'small-world' networks.

    Examples
    --------
    >>> watts_strogatz(20, 4, 0.1).m
    40
    """
    n = whole_number("n", n, 3, limits.NODES)
    k = whole_number("k", k, 2, n - 1)
    p = real_number("p", p, 0, 1)
    if k % 2:
        raise bad_parameter("k", f"must be even, since half the neighbours lie on each side, not {k}.")
    limits.check("edges", n * k // 2, limits.EDGES)
    sources = np.tile(np.arange(n, dtype=np.int64), k // 2)
    targets = (sources + np.repeat(np.arange(1, k // 2 + 1), n)) % n
    rewire(n, sources, targets, p, np.random.default_rng(whole_number("seed", seed)))
    return Graph(range(n), sources, targets, name=f"Watts–Strogatz (n={n:,}, k={k}, p={p:g})")
