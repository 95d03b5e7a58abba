"""Groups with friendly ties inside and hostile ones between."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel, ratio
from nodelens.algorithms.declarations.result_repr import Shown, group_sizes
from nodelens.algorithms.errors import counted, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.components import number_by_size

_PASSES = 20
_ROUNDS = 3


@kernel
def _move(
    starts: Array, neighbours: Array, weights: Array, strengths: Array, order: Array, group: Array
) -> int:
    """Move each node to its best camp in one pass of Louvain's, and return how many moved.

    ``strengths`` has a node's positive and negative strength, each over the root of its total. A node may
    also join a camp in which it has no friend, if it has foes in common with it.
    """
    n = len(group)
    moved = 0
    totals = np.zeros((n, 2))
    pull = np.zeros(n)
    seen = np.empty(len(neighbours) + 2, np.int64)
    for node in range(n):
        for sign in range(2):
            totals[group[node], sign] += strengths[node, sign]
    for node in order:
        own = group[node]
        count = 2
        positive = strengths[node, 0]
        negative = strengths[node, 1]
        seen[0], seen[1] = own, node  # its own number is likely to be a free one
        for edge in range(starts[node], starts[node + 1]):
            other = neighbours[edge]
            if other != node:
                pull[group[other]] += weights[edge]
                if weights[edge] < 0:
                    other = neighbours[starts[other] + node % (starts[other + 1] - starts[other])]
                seen[count], count = group[other], count + 1
        totals[own, 0] -= positive
        totals[own, 1] -= negative
        best = own
        most = -np.inf
        for other in seen[:count]:
            gain = pull[other] - positive * totals[other, 0] + negative * totals[other, 1]
            if gain > most + 1e-10 * (abs(pull[other]) + positive + negative):
                best = other
                most = gain
        for edge in range(starts[node], starts[node + 1]):
            pull[group[neighbours[edge]]] = 0
        totals[best, 0] += positive
        totals[best, 1] += negative
        group[node], moved = best, moved + (best != own)
    return moved


def _levels(matrix: sparse.csr_array, strengths: Array, group: Array, rng: np.random.Generator) -> Array:
    """Move the nodes from ``group`` on, then whole groups, and so on. Return each node's camp."""
    for _ in range(_PASSES):
        progress.report()
        if not _move(*Adjacency.from_matrix(matrix), strengths, rng.permutation(len(group)), group):
            break
    group = pd.factorize(group)[0]
    if (count := group.max(initial=-1) + 1) == len(group):
        return group
    members = sparse.csr_array((np.ones(len(group)), (group, np.arange(len(group)))))
    return _levels((members @ matrix @ members.T).tocsr(), members @ strengths, np.arange(count), rng)[group]


@dataclass(frozen=True, repr=False)
class Camps(Shown):
    labels: pd.Series  # camp 0 is the largest
    modularity: float  # signed
    frustration: int  # negative edges within camps, and positive ones between them

    def _headline(self) -> str:
        return (
            f"{counted(self.labels.nunique(), 'camp')}, "
            f"modularity {self.modularity:.3f}, frustration {self.frustration:,}"
        )

    def _table(self) -> pd.DataFrame:
        return group_sizes(self.labels)


def camps(graph: Graph, seed: int = 0) -> Camps:
    """Find camps by Louvain's method on signed modularity (Gómez, Jensen and Arenas 2009).

    That is (m⁺Q⁺ − m⁻Q⁻) / (m⁺ + m⁻). Arrows are ignored, and each arc counts with its own weight.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Camps
        The camps, their modularity and their frustration.

    References
    ----------
    Gómez, Jensen and Arenas (2009). Analysis of community structure in networks of correlated data.

    Examples
    --------
    >>> camps(Graph("abcd", [0, 2, 0, 1], [1, 3, 2, 3], pd.DataFrame({"weight": [1, 1, -1, -1]}))).frustration
    0
    """
    links = graph.sources != graph.targets
    rng = np.random.default_rng(whole_number("seed", seed))
    tails = graph.sources[links]
    heads = graph.targets[links]
    weights = graph.weights[links]
    weights = weights / abs(weights).max(initial=1e-300)
    ends = np.r_[tails, heads]
    others = np.r_[heads, tails]
    both = np.r_[weights, weights]
    strengths = np.stack([np.bincount(ends, np.maximum(sign * both, 0), graph.n) for sign in (1, -1)], axis=1)
    strengths = ratio(strengths, np.sqrt(strengths.sum(axis=0)))
    matrix = Adjacency.from_arcs(graph.n, ends, others, both).matrix()
    group = np.arange(graph.n)
    for _ in range(_ROUNDS):
        group = _levels(matrix, strengths, group, rng)
    is_inside = group[tails] == group[heads]
    positive, negative = ((np.bincount(group, side) ** 2).sum() for side in strengths.T)
    modularity = ratio(2 * weights[is_inside].sum() - positive + negative, abs(both).sum())
    frustration = np.count_nonzero(np.where(is_inside, weights < 0, weights > 0))
    return Camps(graph.series(number_by_size(group), "camp"), float(modularity), int(frustration))
