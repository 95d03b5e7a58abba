"""What the positions share: ties as a matrix, the densities between positions, and their null model."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.nulls import NullModel
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.chance import affordable_draws


def ties_as_matrix(graph: Graph) -> sparse.csr_array:
    """Return a 1 for each arc, or two for an edge. A negative edge is no tie."""
    return graph.strength_adjacency(graph.signed, "Positions", "out").unweighted().matrix()


def image_of(ties: sparse.csr_array, labels: Array, count: int) -> tuple[Array, Array]:
    """Return the density of ties from each position to each, which is NaN without a pair, and the pairs."""
    cells = ties.tocoo()
    arcs = np.bincount(labels[cells.row] * count + labels[cells.col], minlength=count**2).reshape(
        count, count
    )
    sizes = np.bincount(labels, minlength=count)
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    return arcs / np.where(pairs > 0, pairs, np.nan), pairs


def beside_rewired(
    graph: Graph, fit: float, fit_of: Callable[[Graph], float], count: int | None, seed: int
) -> tuple[Comparison | None, int]:
    """Return the fit beside the best that the same search finds in rewired graphs, and their number."""
    count = affordable_draws(graph) if count is None else whole_number("rewired", count, 0, 10_000)
    null = NullModel(graph, "returned")
    drawn = []
    for done, own in enumerate(np.random.SeedSequence(seed).generate_state(count).tolist()):
        progress.report(done / count)
        with progress.aside():
            drawn.append(fit_of(null.draw(own)))
    return Comparison.with_draws(fit, drawn) if count > 1 else None, count
