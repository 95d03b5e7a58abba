"""Growth by preferential attachment."""

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph


@kernel
def attach_nodes(n: int, m: int, uniform: float, rng: np.random.Generator) -> Array:
    """Return the edges' ends, in pairs.

    A node is listed once per edge, so a draw from the list is a draw by degree.
    """
    ends = np.empty(2 * m * (n - m), np.int32)
    ends[0 : 2 * m : 2] = m
    ends[1 : 2 * m : 2] = np.arange(m)
    picked_by = np.zeros(n, np.int32)
    filled = 2 * m
    for node in range(m + 1, n):
        known = filled
        blind = rng.random() < uniform
        while filled < known + 2 * m:
            target = int(rng.random() * node) if blind else ends[int(rng.random() * known)]
            if picked_by[target] != node:
                picked_by[target] = node
                ends[filled], ends[filled + 1] = node, target
                filled += 2
    return ends


def barabasi_albert(n: int, m: int, uniform: float = 0.0, seed: int = 0) -> Graph:
    """Grow from a star of m + 1 nodes; each new node links to m older ones (Barabási and Albert 1999).

    With probability ``uniform`` a node picks all its targets uniformly, and otherwise in proportion to
    degree. The tail exponent is 1 + 2 / (1 − uniform).

    Parameters
    ----------
    n : int
        The number of nodes.
    m : int
        The links of each new node.
    uniform : float, default 0.0
        The probability that a new node picks its targets uniformly.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The grown graph.

    References
    ----------
    Barabási and Albert (1999). Emergence of scaling in random networks.

    Examples
    --------
    >>> barabasi_albert(100, 2).m
    196
    """
    n = whole_number("n", n, 2, limits.NODES)
    m = whole_number("m", m, 1, n - 1)
    uniform = real_number("uniform", uniform, 0, 1)
    limits.check("edges", m * (n - m), limits.EDGES)
    ends = attach_nodes(n, m, uniform, np.random.default_rng(whole_number("seed", seed)))
    mixing = f", uniform={uniform:g}" if uniform else ""
    return Graph(range(n), ends[::2], ends[1::2], name=f"Barabási–Albert (n={n:,}, m={m}{mixing})")
