"""A head start for the block eigensolver on a large small world, where multigrid helps little.

Lanczos's method takes half the time there, and a third of the memory. It may miss a copy of a repeated
eigenvalue, so it then searches beside what it has found, until nothing lower turns up.
"""

from itertools import count as counting

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg
from threadpoolctl import threadpool_limits

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array

LEAST_EDGES = 200_000
_NEAR = 8  # in a small world, most nodes are within so many steps of the largest hub
_MOST_PRODUCTS = 600
_WALK = 4  # steps of a lazy walk to a product, which cost less than the solver's work between products


class _TooSlow(Exception):
    pass


def _is_small_world(adjacency: Adjacency) -> bool:
    hub = int(adjacency.degrees().argmax())
    steps = csgraph.dijkstra(adjacency.matrix(), indices=hub, unweighted=True, limit=_NEAR)
    return bool(np.isfinite(steps).mean() > 0.9)


def lowest_by_lanczos(adjacency: Adjacency, null: sparse.csr_array, count: int, tolerance: float) -> Array:
    """Return the lowest eigenvectors of L_sym beside its null space, or no columns if this would not pay."""
    n = adjacency.n
    nothing = np.empty((adjacency.n, 0))
    if len(adjacency.neighbours) < 2 * LEAST_EDGES or not _is_small_world(adjacency):
        return nothing
    multiply = adjacency.multiplier()
    strengths = adjacency.strengths()
    null_rows = null.T.tocsr()
    scale = 1 / np.sqrt(np.where(strengths > 0, strengths, 1))
    rng = np.random.default_rng(0)
    products = counting()

    def lowest_beside(known: Array, wanted: int) -> tuple[Array, Array]:
        def product(vector: Array) -> Array:
            """Multiply by an operator that has L_sym's eigenvectors in the same order.

            It puts the null and the known eigenvectors last.
            """
            if next(products) > _MOST_PRODUCTS:
                raise _TooSlow
            walked = vector - null @ (null_rows @ vector) - known @ (vector @ known)
            for _ in range(_WALK):
                walked = (walked + scale * multiply(scale * walked)) / 2
            return vector - walked

        operator = linalg.LinearOperator((n, n), product, dtype=np.float64)
        with threadpool_limits(1):  # BLAS's idle threads would keep the cores from the products
            return linalg.eigsh(operator, wanted, which="SA", v0=rng.standard_normal(n), tol=tolerance / 2)

    try:
        values, vectors = lowest_beside(nothing, count)
        while True:
            (value,), vector = lowest_beside(vectors, 1)
            last = values.argmax()
            if value >= values[last] * (1 - tolerance):
                return vectors
            values[last], vectors[:, last] = value, vector[:, 0]
    except (_TooSlow, linalg.ArpackError):
        return nothing
