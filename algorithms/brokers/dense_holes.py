"""Structural holes in a graph that links a large share of its pairs.

Listing its triangles would take far longer than a product of matrices.
"""

from collections.abc import Iterator

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel, ratio
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans

_ROWS_IN_A_BLOCK = 1024


@kernel
def _summed_both_ways(n: int, sources: Array, targets: Array, weights: Array) -> Array:
    matrix = np.zeros((n, n))
    for edge in range(len(sources)):
        if sources[edge] != targets[edge] and weights[edge] > 0:
            matrix[sources[edge], targets[edge]] += weights[edge]
    for row in range(n):
        for column in range(row):
            matrix[row, column] += matrix[column, row]
            matrix[column, row] = matrix[row, column]
    return matrix


def _mutual_weights(graph: Graph, weighted: bool) -> Array:
    """Return the matrix of each tie's weight, summed over both directions."""
    edge_weights = graph.weights if weighted else np.ones(len(graph.sources))
    weights = _summed_both_ways(graph.n, graph.sources, graph.targets, edge_weights)
    is_tie = weights > 0
    # So that products neither overflow nor vanish.
    weights /= weights.max(initial=1e-300)
    return np.maximum(weights, 1e-150, out=weights, where=is_tie)


def _squared(matrix: Array) -> Iterator[tuple[slice, Array]]:
    """Yield ``matrix @ matrix.T`` in blocks of rows, so that it can be cancelled and is never whole."""
    for first, last in spans(len(matrix), _ROWS_IN_A_BLOCK):
        progress.report(first / len(matrix))
        yield slice(first, last), matrix[first:last] @ matrix.T


def dense_constraint(graph: Graph, weighted: bool) -> Array:
    weights = _mutual_weights(graph, weighted)
    totals = weights.sum(axis=1)
    roots = np.sqrt(totals)
    # With half of the division in each factor, the product is symmetric, which halves NumPy's work.
    weights *= ratio(1.0, roots)
    found = np.empty(graph.n)
    for rows, invested in _squared(weights):
        invested += weights[rows] * roots
        invested *= weights[rows] > 0
        invested *= ratio(1.0, totals[rows, None])
        found[rows] = np.einsum("ij,ij->i", invested, invested)
    return np.where(totals > 0, found, np.nan)


def dense_effective_size(graph: Graph, weighted: bool) -> Array:
    weights = _mutual_weights(graph, weighted)
    totals = weights.sum(axis=1)
    per_strongest = ratio(1.0, weights.max(axis=1))
    found = np.empty(graph.n)
    for rows, shared in _squared(weights):
        is_tie = weights[rows] > 0
        shared *= is_tie
        found[rows] = is_tie.sum(axis=1) - ratio(shared @ per_strongest, totals[rows])
    return np.where(totals > 0, found, np.nan)
