"""A first guess at the coefficients: a logistic regression of each pair on what its tie would change.

It treats pairs as independent when they are not, so its standard errors are wrong, and it is never reported.
"""

import numpy as np

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.ties import toggling
from nodelens.algorithms.ties.chain import network_of
from nodelens.algorithms.ties.independent import special_pairs
from nodelens.algorithms.ties.logistic import Regression, Rows, regress
from nodelens.algorithms.ties.model import Model

_SAMPLED = 15_000
_PENALTY = 1e-4


@kernel
def shared_neighbours(
    starts: Array, neighbours: Array, other_starts: Array, others: Array, tails: Array, heads: Array
) -> Array:
    """Return for each pair how many nodes are both in its tail's first list and in its head's second."""
    counts = np.zeros(len(tails), np.int64)
    for pair in range(len(tails)):
        own = starts[tails[pair]]
        other = other_starts[heads[pair]]
        while own < starts[tails[pair] + 1] and other < other_starts[heads[pair] + 1]:
            difference = neighbours[own] - others[other]
            counts[pair] += difference == 0
            own += difference <= 0
            other += difference >= 0
    return counts


def _sampled_pairs(model: Model, rng: np.random.Generator) -> tuple[Array, Array, Array]:
    """Return some ordered pairs, and how many each stands for.

    Friends of friends are rare, and drawn apart.
    """
    population = model.population
    n = population.n
    if population.pairs <= 2 * _SAMPLED:
        tails, heads = np.indices((n, n)).reshape(2, -1)
        is_kept = population.directed | (tails < heads)
        return tails[is_kept], heads[is_kept], np.full(is_kept.sum(), 1.0 if population.directed else 2.0)
    ends = np.r_[population.tails, population.heads], np.r_[population.heads, population.tails]
    around = Adjacency.from_arcs(n, *ends, np.ones(len(ends[0])))
    degrees = around.degrees().astype(np.int64)
    between = rng.choice(n, _SAMPLED, p=degrees**2 / (degrees @ degrees))
    near = around.neighbours[around.starts[between] + rng.integers(degrees[between], size=(2, _SAMPLED))]
    tails, heads = np.c_[near, rng.integers(n, size=(2, _SAMPLED))]
    shared = shared_neighbours(*around[:2], *around[:2], tails, heads)
    return tails, heads, 1 / (_SAMPLED * (shared / (degrees @ degrees) + 1 / n**2))


def pseudolikelihood(model: Model, start: Array, rng: np.random.Generator) -> Regression:
    population = model.population
    own_tails, own_heads, is_tied = special_pairs(model, with_reversed=True)
    tails, heads, stands_for = _sampled_pairs(model, rng)
    if not population.directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        stands_for = stands_for / 2
    is_other = population.is_known(tails, heads)
    is_other &= ~np.isin(tails * population.n + heads, own_tails * population.n + own_heads)
    net, _ = network_of(model, population.tails, population.heads)
    ends = np.r_[own_tails, tails[is_other]], np.r_[own_heads, heads[is_other]]
    rows = Rows(
        toggling.changes(net, model.pair_terms, model.graph_terms, *ends, False),
        np.r_[np.ones(len(is_tied)), stands_for[is_other]],
        np.r_[is_tied, np.zeros(is_other.sum())],
    )
    return regress([lambda: rows], model.labels, start, _PENALTY)
