"""Trees that hang from a graph need no search, since each of their paths is the only one."""

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel


@kernel
def fold_trees(starts: Array, neighbours: Array, component_sizes: Array) -> tuple[Array, Array, Array]:
    """Fold each leaf into its neighbour until none is left.

    Returns which nodes remain, how many each stands for, and the ordered pairs that each parts within or from
    its own tree.
    """
    n = len(starts) - 1
    degree = starts[1:] - starts[:-1]
    stands_for = np.ones(n)
    pairs = np.zeros(n)
    for first in range(n):
        leaf = first
        while degree[leaf] == 1:
            edge = starts[leaf]
            while degree[neighbours[edge]] == 0:
                edge += 1
            parent = neighbours[edge]
            pairs[parent] += 2 * stands_for[leaf] * (stands_for[parent] - 1)
            stands_for[parent] += stands_for[leaf]
            degree[leaf] = 0
            degree[parent] -= 1
            leaf = parent
    return degree > 0, stands_for, pairs + 2 * (stands_for - 1) * (component_sizes - stands_for)
